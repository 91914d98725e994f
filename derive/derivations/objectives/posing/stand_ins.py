"""A variable that is no symbol, such as σ² or βⱼ, under a letter of its own."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.algebra.calculus import gradient_in
from derive.algebra.forms import Tidier, replaced
from derive.derivations.blackboard import Blackboard
from derive.derivations.objectives.problem.claims import declaration, positive
from derive.derivations.objectives.problem.spelling import Spelling
from derive.expr import Apply, DeriveError, Expr, Symbol, latex
from derive.expr.degree import degree
from derive.reading import Formula, read_expression

_SQUARE = re.compile(r"(?P<whole>[^^]+)(?:\^2|\^\{2\}|²)\s*")


def squared_symbol(wrt: Any) -> str:
    """The σ of σ². It is empty of any other variable."""
    return found["whole"] if isinstance(wrt, str) and (found := _SQUARE.fullmatch(wrt)) else ""


def read_part(text: str, formula: Formula) -> tuple[Symbol, Expr]:
    """The symbol of which this is an entry, a row or a column, and that part. The uᵢ may be rows by inference only."""
    part = read_expression(text, (*formula.givens.texts, *formula.givens.assumed)).expr
    wholes = [symbol for symbol in part.symbols if not symbol.integer]
    is_subscripted = isinstance(part, ex.Entry) or (isinstance(part, ex.Named) and bool(part.subscripts))
    if not is_subscripted or len(wholes) != 1 or degree(part, wholes) != 1:
        raise DeriveError(f"{text} is not a variable, nor an entry, a row or a column of one")
    return wholes[0], part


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
    letter = _declared(board, formula, "tsu" if part.shape.is_scalar else "uzs", part.shape)
    moved = whole + Tidier()(gradient_in(ex.primitive(part), whole, letter - part))
    domain = [_about_part(fact, whole, letter, moved) for fact in formula.givens.facts if whole in fact.symbols]
    board.let(*map(latex, domain))
    formula = replace(formula, givens=formula.givens.with_facts(*domain))
    own = _own_terms(formula.expr, part, whole)
    if own is not None and whole not in replaced(own, part, letter).symbols and not formula.constraints:
        others = "" if own is formula.expr else " The terms that do not hold it are left out."
        board.note(f"Write ${letter.name} = {latex(part)}$.{others}")
        return _exchanged(
            replace(formula, expr=own), whole, letter, lambda node: letter if node is part else node
        ), letter
    board.note(f"Put ${letter.name}$ in the place of ${latex(part)}$, so that ${whole.name}$ becomes ${latex(moved)}$.")
    constraints = tuple(ex.substitute(constraint, {whole: moved}) for constraint in formula.constraints)
    formula = replace(formula, expr=ex.substitute(formula.expr, {whole: moved}), constraints=constraints)
    return _exchanged(formula, whole, letter, lambda node: node), letter


def _about_part(fact: ex.Claim, whole: Symbol, letter: Symbol, moved: Expr) -> ex.Claim:
    """What a given on the whole asks of the part that moves. A sign that every entry has is simply its own."""
    match fact:
        case ex.Relation("<" | ">" | "≤" | "≥" as sign, left, right) if left is whole and ex.is_zero(right):
            return ex.Relation(sign, letter, ex.zero(letter.shape))
    return ex.substitute(fact, {whole: moved})


def _own_terms(expr: Expr, part: Expr, whole: Symbol) -> Expr | None:
    """With term k alone of each sum over k, for the part μₖ. None if such a sum is inside some other operation."""
    if not any(index in part.symbols for node in ex.walk(expr) for index in node.bound) or whole not in expr.symbols:
        return expr
    match expr:
        case ex.Reduce("sum", index, ex.ONE, upper, body) if index in part.symbols:
            covers_all = upper in map(ex.size_expr, whole.shape)
            return _own_terms(body, part, whole) if covers_all else None
        case ex.Add() | ex.Negate() | ex.Reduce("sum") | ex.Product():
            parts = {child: _own_terms(child, part, whole) for child in expr.children if isinstance(child, Expr)}
            is_linear = not isinstance(expr, ex.Product) or sum(whole in factor.symbols for factor in expr.factors) == 1
            return expr.map(parts.get) if is_linear and None not in parts.values() else None
    return None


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
