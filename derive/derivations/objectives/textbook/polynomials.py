"""The stationary points of a small polynomial whose coefficients are numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, Literal

import sympy

from derive import expr as ex
from derive.algebra.forms import Tidier, length
from derive.expr import Expr, Symbol
from derive.expr.degree import degree

MOST_UNKNOWNS, MOST_SOLUTIONS, LONGEST_POLYNOMIAL = 3, 9, 80

type Kind = Literal["local minimum", "local maximum", "saddle", "degenerate point"]


@dataclass(frozen=True)
class StationaryPoint:
    place: dict[Symbol, Expr]
    value: Expr
    hessian: Expr
    kind: Kind


def stationary_points(objective: Expr, variables: Sequence[Symbol], tidy: Tidier) -> list[StationaryPoint] | None:
    """All of them, the lowest first. None unless they are few, and square roots suffice to write them."""
    entries = {variable: _entries(variable) for variable in variables}
    unknowns = {entry: sympy.Dummy() for each in entries.values() for entry in each}
    order = degree(objective, variables)
    if not all(entries.values()) or len(unknowns) > MOST_UNKNOWNS or length(objective) > LONGEST_POLYNOMIAL:
        return None
    if order < 2 or (order - 1) ** len(unknowns) > MOST_SOLUTIONS or (f := _polynomial(objective, unknowns)) is None:
        return None
    letters = list(unknowns.values())
    solutions = _real_solutions([f.diff(letter) for letter in letters], letters)
    if solutions is None:
        return None

    def described(solution: Mapping[Any, Any]) -> StationaryPoint:
        hessian = sympy.hessian(f, letters).subs(solution).expand()
        place = {v: _matrix([[solution[unknowns[entry]]] for entry in entries[v]], tidy) for v in variables}
        value = tidy(_number(f.subs(solution).expand()))
        return StationaryPoint(place, value, _matrix(hessian.tolist(), tidy), _kind(hessian))

    ranked = sorted(solutions, key=lambda solution: (f.subs(solution).expand(), -sum(solution.values())))
    return [described(solution) for solution in ranked]


def _entries(variable: Symbol) -> list[Expr]:
    """Empty unless it is a scalar or a short column."""
    rows = variable.shape.rows
    if not variable.shape.is_column or not rows.is_Integer or rows > MOST_UNKNOWNS:
        return []
    return [variable] if rows == 1 else [ex.Entry(variable, ex.as_expr(k + 1), None) for k in range(rows)]


def _polynomial(node: Expr, unknowns: Mapping[Expr, Any]) -> Any:
    if node in unknowns:
        return unknowns[node]
    if isinstance(node, ex.Number):
        return sympy.Rational(node.value)
    parts = [_polynomial(part, unknowns) for part in node.children if isinstance(part, Expr)]
    match node:
        case _ if None in parts:
            return None
        case ex.Add():
            return sympy.Add(*parts)
        case ex.Product():
            return sympy.Mul(*parts)
        case ex.Negate():
            return -parts[0]
        case ex.Quotient() if parts[1].is_Rational and parts[1]:
            return parts[0] / parts[1]
        case ex.Power() if parts[1] in range(MOST_SOLUTIONS + 2):
            return parts[0] ** parts[1]
    return None


def _real_solutions(equations: list[Any], letters: list[Any]) -> list[dict[Any, Any]] | None:
    """Eliminate all but one unknown, for each in turn, and try every combination of the roots."""
    roots = []
    for letter in letters:
        last = sympy.groebner(equations, *(other for other in letters if other != letter), letter, order="lex")[-1:]
        if not last or last[0].free_symbols - {letter}:
            return None
        factors = [factor for factor, _ in sympy.Poly(last[0], letter).factor_list()[1] if factor.count_roots()]
        if any(factor.degree() > 2 for factor in factors):
            return None
        roots.append([root for factor in factors for root in factor.real_roots()])
    points = (dict(zip(letters, values, strict=True)) for values in product(*roots))
    return [point for point in points if all(equation.subs(point).expand() == 0 for equation in equations)]


def _kind(hessian: Any) -> Kind:
    rising, falling = hessian.is_positive_semidefinite, (-hessian).is_positive_semidefinite
    if rising is False and falling is False:
        return "saddle"
    return "degenerate point" if hessian.det() == 0 else "local minimum" if rising else "local maximum"


def _matrix(rows: list[list[Any]], tidy: Tidier) -> Expr:
    grid = tuple(tuple(tidy(_number(entry)) for entry in row) for row in rows)
    return ex.Block(grid) if len(grid) > 1 else grid[0][0]


def _number(value: Any) -> Expr:
    """Of a sum of rational multiples of square roots."""
    if value.is_Rational:
        return ex.as_expr(Fraction(value.p, value.q))
    parts = map(_number, value.args)
    return ex.add(parts) if value.is_Add else ex.multiply(parts) if value.is_Mul else ex.Apply("sqrt", next(parts))
