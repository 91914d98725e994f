"""The mark of a student's final formula, be it a value or an equation."""

import re
from dataclasses import replace
from functools import lru_cache

from derive.checking.samples import are_close
from derive.expr import Block, Expr, IllFormed, Shape, Unreadable, latex
from derive.expr.plain import plain
from derive.homework.marking.comparing import agree, gap_in_domain
from derive.homework.marking.form import is_bare_unknown, is_quoted, is_retyped, objection
from derive.homework.marking.key import Key, Tree
from derive.homework.marking.marks import ADVICE, CORRECT, Mark, group_of, incorrect, review
from derive.homework.marking.readings import read_declared
from derive.homework.marking.slips import slip_in_text, slip_in_value

UNDECIDED = "the answer could be neither confirmed nor refuted"
SEVERAL = "there are several formulas here, and it is not clear which is the answer"
NEAR_MISSES = ("sign", "factor", "transpose", "order")
"""Beside a right answer, a formula with one of these slips is more likely a second try than working."""
RIGHT_ON_THE_WAY = "the last line is wrong, but what stands before it is right"
_WHOLE = r"\Upsilon"


@lru_cache(maxsize=256)
def mark_formula(key: Key, text: str, given: tuple[str, ...]) -> Mark:
    """It raises `Unreadable`."""
    try:
        first, *others = trees = read_declared(key, text, given)
    except IllFormed as error:
        cause = slip_in_text(key, text, given) or "shape"
        return incorrect(cause, f"{misfit(error)} {ADVICE[cause]}")
    marks = [mark_tree(key, tree) for tree in trees]
    for tree, mark in zip(others, marks[1:], strict=True):
        if mark.outcome != marks[0].outcome:
            return review(f"it may mean {plain(first)} or {plain(tree)}; brackets would tell")
    mark = marks[0]
    if mark.slip == "shape" and (slip := slip_in_text(key, text, given)):
        mark = replace(mark, slip=slip, feedback=mark.feedback.replace(ADVICE["shape"], ADVICE[slip]))
    if mark.slip == "transpose" and _is_list(text, first):
        mark = review("the entries are listed as a row, where the question expects a column", mark.group)
    return replace(mark, reading=latex(first))


def label_of(key: Key, text: str, given: tuple[str, ...]) -> str:
    """The outcome or the slip that a formula would have as the answer."""
    try:
        return mark_formula(key, text, given).label
    except Unreadable:
        return "review"


def mark_by_entries(key: Key, indices: str, entry: str, given: tuple[str, ...]) -> Mark | None:
    """A formula for each entry defines the whole. None unless that whole is right, or one slip from right."""
    whole = (*given, f"{_WHOLE}_{{{indices}}} := {entry}")
    text = _WHOLE if isinstance(key.tree, Expr) else f"{_WHOLE} = 0"
    return mark_formula(key, text, whole) if label_of(key, text, whole) in ("correct", *NEAR_MISSES) else None


def misfit(error: IllFormed) -> str:
    return f"The shapes do not fit: {error.diagnostic.message}."


def _is_list(text: str, tree: Tree) -> bool:
    """(1, 2) is how many people write a column."""
    return isinstance(tree, Block) and tree.shape.is_row and re.search(r"(?<!\\),", text) is not None


@lru_cache(maxsize=4096)
def mark_tree(key: Key, tree: Tree) -> Mark:
    if mark := objection(key, tree):
        return replace(mark, group=group_of(latex(tree)))
    verdict = agree(key, tree, key.tree)
    if verdict and (is_quoted(key, tree) or is_retyped(key, tree) or is_bare_unknown(key, tree)):
        return review("it has the right value, but it may only repeat the question", group_of(latex(tree)))
    if verdict:
        return gap_in_domain(key, tree) or CORRECT
    signature = key.samples.signature(tree)
    group = group_of(signature, tree.shape if isinstance(tree, Expr) else "") if signature else group_of(latex(tree))
    return replace(review(UNDECIDED) if verdict is None else _diagnosis(key, tree), group=group)


def _diagnosis(key: Key, tree: Tree) -> Mark:
    if isinstance(tree, Expr) and isinstance(key.tree, Expr) and tree.shape != key.tree.shape:
        is_transposed = key.tree.shape == tree.shape.T and agree(key, tree.T, key.tree)
        shapes = f"The answer is {_in_words(tree.shape)}, but it should be {_in_words(key.tree.shape)}."
        return incorrect(
            "transpose" if is_transposed else "shape", f"{shapes} {ADVICE['transpose' if is_transposed else 'shape']}"
        )
    if is_bare_unknown(key, tree) and any(tree in formula.symbols for formula in key.quoted):
        return incorrect("restated")
    if slip := slip_in_value(key, tree):
        return incorrect(slip)
    if not tree.symbols and is_rounding(key, tree):
        is_exact = not key.question.tolerance
        return incorrect(
            "other",
            "Numbers must be exact here. Do not round."
            if is_exact
            else "This is close, but not close enough. Keep more digits.",
        )
    if isinstance(tree, Expr) and not key.tree.symbols:
        return incorrect("other", "This is not the expected value. Check your method, and then your arithmetic.")
    if not isinstance(tree, Expr):
        return incorrect("other", "This does not have the same solutions as the expected equation.")
    return incorrect("other")


def is_rounding(key: Key, tree: Tree) -> bool:
    return isinstance(tree, Expr) and are_close(*map(key.samples.signature, (tree, key.tree)), relative=0.011)


def _in_words(shape: Shape) -> str:
    return "a scalar" if shape.is_scalar else plain(str(shape))
