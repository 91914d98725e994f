"""The stationary points of a small polynomial whose coefficients are numbers."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import batched, product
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
    heights = [variable.shape.rows if variable.shape.is_column else sympy.oo for variable in variables]
    count, order = sympy.Add(*heights), degree(objective, variables)
    if not count.is_Integer or count > MOST_UNKNOWNS or length(objective) > LONGEST_POLYNOMIAL:
        return None
    if order < 2 or (order - 1) ** int(count) > MOST_SOLUTIONS:
        return None
    unknowns = {
        v: sympy.Matrix([sympy.Dummy() for _ in range(rows)]) for v, rows in zip(variables, heights, strict=True)
    }
    try:
        (f,) = _in_entries(ex.primitive(objective), unknowns)
    except _NotNumeric:
        return None
    letters = [letter for column in unknowns.values() for letter in column]
    solutions = _real_solutions([f.diff(letter) for letter in letters], letters)
    if solutions is None:
        return None

    def described(solution: Mapping[Any, Any]) -> StationaryPoint:
        hessian = sympy.hessian(f, letters).subs(solution).expand()
        place = {v: _matrix(column.subs(solution).tolist(), tidy) for v, column in unknowns.items()}
        value = tidy(_number(f.subs(solution).expand()))
        return StationaryPoint(place, value, _matrix(hessian.tolist(), tidy), _kind(hessian))

    ranked = sorted(solutions, key=lambda solution: (f.subs(solution).expand(), -sum(solution.values())))
    return [described(solution) for solution in ranked]


class _NotNumeric(Exception):
    """A coefficient or a size is no number."""


def _in_entries(node: ex.Node, unknowns: Mapping[Symbol, Any]) -> Any:
    """As a SymPy matrix of polynomials. A scalar is 1×1."""
    parts = [_in_entries(part, unknowns) for part in node.children]
    match node:
        case Symbol() if node in unknowns:
            return unknowns[node]
        case ex.Number(value):
            return sympy.Matrix([sympy.Rational(value)])
        case ex.Basis(size, ex.Number(place)) if size in range(2, MOST_UNKNOWNS + 1) and place in range(1, size + 1):
            return sympy.eye(size)[:, int(place) - 1]
        case ex.Block(rows):
            width = len(rows[0])
            return sympy.Matrix.vstack(*(sympy.Matrix.hstack(*row) for row in batched(parts, width, strict=True)))
        case ex.Add():
            return reduce(operator.add, parts)
        case ex.Product():
            return reduce(_times, parts)
        case ex.Negate():
            return -parts[0]
        case ex.Transpose():
            return parts[0].T
        case ex.Quotient(_, ex.Number(value)) if value:
            return parts[0] / sympy.Rational(value)
        case ex.Power(base, ex.Number(power)) if base.shape.is_scalar and power in range(MOST_SOLUTIONS + 2):
            return sympy.Matrix([parts[0][0] ** int(power)])
    raise _NotNumeric


def _times(left: Any, right: Any) -> Any:
    return left[0] * right if left.shape == (1, 1) else left * right[0] if right.shape == (1, 1) else left * right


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
