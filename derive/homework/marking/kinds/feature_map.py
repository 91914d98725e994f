"""A feature map. It is right if its inner products are the kernel, whatever its length and order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from derive import expr as ex
from derive.checking.samples import Probe, are_close
from derive.checking.sampling import Instance
from derive.expr import DeriveError, Expr, Unreadable
from derive.expr.plain import plain
from derive.homework.marking.asides import is_new_name
from derive.homework.marking.comparing import agree, gap_in_domain, holds
from derive.homework.marking.final import RIGHT_ON_THE_WAY, SEVERAL, UNDECIDED
from derive.homework.marking.form import objection
from derive.homework.marking.key import Key
from derive.homework.marking.marks import CORRECT, Mark, group_of, incorrect, review
from derive.homework.marking.mistakes import repairs_of
from derive.homework.marking.readings import read_declared
from derive.homework.marking.working import Line, listed

MOST_FEATURES = 500
MOST_WEIGHED = 30
"""The entries of a map whose scaling is looked into."""
_ARGUMENT = re.compile(r"\\?\w+(?:\\left)?\(([a-z])(?:\\right)?\)")
_ANGLES = ("⟨", "<", r"\langle", r"\left\langle")


def mark_feature_map(key: Key, lines: Sequence[Line], given: tuple[str, ...]) -> Mark:
    """Of several lines, the map is the last that is not about the kernel, unless each line is one entry."""
    given = _with_argument(key, lines, given)
    if lines[1:] and all(_is_entry(line) for line in lines):
        return _mark_map(key, ", ".join(line.sides[-1].text for line in lines), given)
    *earlier, last = [line for line in lines if lines[1:] and not _is_about_kernel(key, line, given)] or lines
    if any(not line.sides[1:] and listed(line.text)[1:] for line in earlier):
        raise Unreadable(SEVERAL)
    mark = _mark_map(key, last.sides[-1].text, given)
    if mark.outcome == "incorrect" and any(_is_answer(key, line, given) for line in earlier):
        return mark.for_review(RIGHT_ON_THE_WAY)
    return mark


def _with_argument(key: Key, lines: Sequence[Line], given: tuple[str, ...]) -> tuple[str, ...]:
    """The label φ(u) gives the argument a name of its own."""
    names = (found[1] for line in lines if (found := _ARGUMENT.fullmatch(line.sides[0].text)))
    name = next((name for name in names if is_new_name(name, given)), None)
    return (*given, f"{name} := {key.subjects[0].name}") if name else given


def _is_entry(line: Line) -> bool:
    is_numbered = not line.sides[1:] or re.search(r"[\d₀-₉]", line.sides[0].text) is not None
    return is_numbered and not line.opener and not listed(line.sides[-1].text)[1:]


def _is_about_kernel(key: Key, line: Line, given: tuple[str, ...]) -> bool:
    try:
        return set(key.subjects) <= set(_features(key, line.sides[-1].text, given).symbols)
    except DeriveError:
        return False


def _is_answer(key: Key, line: Line, given: tuple[str, ...]) -> bool:
    return _mark_map(key, line.sides[-1].text, given).outcome == "correct"


def _mark_map(key: Key, text: str, given: tuple[str, ...]) -> Mark:
    features = _features(key, text, given)
    return replace(_mark_features(key, features), reading=ex.latex(features))


def _features(key: Key, text: str, given: tuple[str, ...]) -> Expr:
    """A list may lack its brackets, and may hold vectors among its scalars, as (1, √2 x) does."""
    items = listed(text)
    if len(items) > MOST_FEATURES:
        raise Unreadable(f"the map has {len(items):,} entries, and the limit is {MOST_FEATURES}")
    if not (items[1:] and text.startswith(_ANGLES)):
        try:
            return _value(key, text, given)
        except DeriveError:
            if not items[1:]:
                raise
    return ex.Block(tuple((_as_column(_value(key, item, given)),) for item in items))


def _value(key: Key, text: str, given: tuple[str, ...]) -> Expr:
    value = read_declared(key, text, given)[0]
    assert isinstance(value, Expr)
    return value


def _as_column(part: Expr) -> Expr:
    return part if part.shape.is_column else part.T if part.shape.is_row else ex.Vec(part)


@lru_cache(maxsize=1024)
def _mark_features(key: Key, features: Expr) -> Mark:
    x, z = key.subjects
    if x in features.symbols and z in features.symbols:
        if agree(key, features, key.tree):
            return incorrect("restated", "This is the kernel itself. List the entries of the map.")
        return incorrect("other", f"A feature map depends on {plain(x)} alone, and this one uses {plain(z)} too.")
    if mark := objection(key, features):
        return mark
    features = ex.substitute(features, {z: x})
    kernel = _kernel_of(key, features)
    verdict = agree(key, kernel, key.tree)
    if verdict:
        return gap_in_domain(key, features) or CORRECT
    group = group_of(key.samples.signature(kernel) or ex.latex(features))
    if verdict is None:
        return review(UNDECIDED, group)
    if _is_misscaled(key, features):
        return incorrect("factor", "The features are the right ones, but some have the wrong constant.", group)
    if _has_wrong_sign(key, features):
        return incorrect("sign", group=group)
    if _falls_short(key, kernel):
        return incorrect("missing-term", "Some features are missing. Expand the kernel and match each term.", group)
    return incorrect("other", "The inner product of two such maps is not the kernel.", group)


def _kernel_of(key: Key, features: Expr) -> Expr:
    x, z = key.subjects
    return ex.Inner(features, ex.substitute(features, {x: z}))


@lru_cache(maxsize=64)
def _instances(key: Key) -> list[Instance]:
    return key.samples.drawn(MOST_WEIGHED + 10)


def _is_misscaled(key: Key, features: Expr) -> bool:
    """Whether positive weights on its parts give the kernel. They are fitted to samples, and then verified."""
    import numpy as np

    listing = features.arg if isinstance(features, ex.Transpose) else features
    parts = listing.children if isinstance(listing, ex.Block) else (features,)
    if len(parts) > MOST_WEIGHED:
        return False
    # A weight may depend on the kernel's parameters, so those are held at some value.
    free = (each for each in key.tree.symbols if each not in key.subjects and each.shape.is_scalar and not each.integer)
    held = {parameter: ex.as_expr(value) for value, parameter in enumerate(free, 2)}
    assert isinstance(key.tree, Expr)
    kernel = ex.substitute(key.tree, held)
    terms = [ex.substitute(_kernel_of(key, part), held) for part in parts if isinstance(part, Expr)]
    probes = map(Probe, _instances(key)[: len(terms) + 10])
    rows = [[(probe.entries(tree) or (np.nan,))[0] for tree in (*terms, kernel)] for probe in probes]
    table = np.array([row for row in rows if np.isfinite(row).all()])
    if len(table) < len(terms):
        return False
    fitted = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
    if (fitted < 1e-6).any() or not np.allclose(table[:, :-1] @ fitted, table[:, -1]):
        return False
    weights = [Fraction(weight).limit_denominator(10**6) for weight in fitted]
    return bool(agree(key, ex.add(weight * term for weight, term in zip(weights, terms, strict=True)), kernel))


def _has_wrong_sign(key: Key, features: Expr) -> bool:
    kernels = (_kernel_of(key, mended) for slip, mended in repairs_of(features, []) if slip == "sign")
    if not key.samples.generic:
        return False
    probe = Probe(key.samples.generic[0])
    right = probe.entries(key.tree)
    return any(agree(key, kernel, key.tree) for kernel in kernels if are_close(probe.entries(kernel), right))


def _falls_short(key: Key, kernel: Expr) -> bool:
    """Whether the rest of the kernel passes for a kernel too: it is positive semidefinite on any two points."""
    x, z = key.subjects
    assert isinstance(key.tree, Expr)
    rest = key.tree - kernel
    at_x, at_z = ex.substitute(rest, {z: x}), ex.substitute(rest, {x: z})
    gaps = (at_x, at_x * at_z - rest**2)
    if any(entry < 0 for gap in gaps for entry in key.samples.signature(gap) or ()):
        return False
    return all(holds(ex.Relation("≥", gap, ex.ZERO), key.givens) for gap in gaps)
