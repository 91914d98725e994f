"""A variable that is no symbol, such as σ² or βⱼ, under a letter of its own."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.algebra.calculus import gradient_in
from derive.algebra.forms import Tidier
from derive.derivations.blackboard import Blackboard
from derive.derivations.objectives.problem.claims import declaration, positive
from derive.derivations.objectives.problem.spelling import Spelling
from derive.expr import Apply, DeriveError, Expr, Symbol, latex
from derive.expr.degree import degree
from derive.reading import Formula, read_expression
from derive.reading.setting import Given

_SQUARE = re.compile(r"(?P<whole>[^^]+)(?:\^2|\^\{2\}|²)\s*")
_SUBSCRIPTED = re.compile(r"(?P<whole>[^_]+)_(?:\w|\{[\w, ]+\})\s*")


def squared_symbol(wrt: Any) -> str:
    """The σ of σ². It is empty of any other variable."""
    return found["whole"] if isinstance(wrt, str) and (found := _SQUARE.fullmatch(wrt)) else ""


def subscripted_symbol(wrt: Any, given: Given) -> str:
    """The w of wⱼ, or the W where the givens make that a column of W. It is empty of any other variable."""
    if not isinstance(wrt, str) or not (found := _SUBSCRIPTED.fullmatch(wrt)):
        return ""
    with suppress(DeriveError):
        if isinstance(part := read_expression(wrt, given).expr, ex.Named):
            return next((symbol.name for symbol in part.symbols if not symbol.integer), found["whole"])
    return found["whole"]


def by_square(board: Blackboard, formula: Formula, base: Symbol) -> tuple[Formula, Symbol]:
    """An odd power of σ is that of the positive root of σ²."""
    if not base.shape.is_scalar:
        raise DeriveError(f"{base.name} is not a scalar, so its square cannot be a variable")
    square = _declared(board, formula, "vst", base.shape)
    root, is_positive = Apply("sqrt", square), positive(square, strictly=True)

    def rewritten(node: Expr) -> Expr:
        match node:
            case ex.Power(inner, exponent) if inner is root and (power := ex.number_in(exponent)) is not None:
                return square if power == 2 else square ** (power / 2)
        return root if node is base else node

    board.let(latex(is_positive))
    board.note(f"Write ${square.name} = {latex(base**2)}$, so that ${latex(is_positive)}$.")
    return _exchanged(replace(formula, givens=formula.givens.with_facts(is_positive)), base, square, rewritten), square


def by_part(board: Blackboard, formula: Formula, part: Expr) -> tuple[Formula, Symbol]:
    """`part` is an entry, a row or a column of the one variable, whose other entries stay as they are."""
    (whole,) = formula.variables
    if whole not in part.symbols or degree(part, [whole]) != 1:
        raise DeriveError(f"{latex(part)} is not a variable, nor a part of one")
    letter = _declared(board, formula, "tsu" if part.shape.is_scalar else "uzs", part.shape)
    alone = _exchanged(formula, whole, letter, lambda node: letter if node is part else node)
    if whole not in alone.expr.symbols:
        board.note(f"Write ${letter.name} = {latex(part)}$.")
        return alone, letter
    moved = whole + Tidier()(gradient_in(ex.primitive(part), whole, letter - part))
    board.note(f"Put ${letter.name}$ in the place of ${latex(part)}$, so that ${whole.name}$ becomes ${latex(moved)}$.")
    return _exchanged(formula, whole, letter, lambda node: moved if node is whole else node), letter


def _declared(board: Blackboard, formula: Formula, letters: str, shape: ex.Shape) -> Symbol:
    letter = Symbol(Spelling(board, formula, Tidier()).unused(letters), shape, False)
    board.let(declaration(letter))
    return letter


def _exchanged(formula: Formula, old: Symbol, new: Symbol, rule: Callable[[Expr], Expr]) -> Formula:
    """A definition that the rule changes is written out, since its name would no longer mean it."""

    def rewritten(node: Expr) -> Expr:
        return node.value if isinstance(node, ex.Named) and new in node.value.symbols else rule(node)

    return replace(
        formula,
        expr=ex.rewrite(formula.expr, rewritten),
        givens=replace(formula.givens, symbols=(*formula.givens.symbols, new)),
        variables=tuple(new if variable is old else variable for variable in formula.variables),
        constraints=tuple(ex.rewrite(constraint, rewritten) for constraint in formula.constraints),
    )
