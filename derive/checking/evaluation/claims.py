"""Whether a claim holds at given values."""

from collections.abc import Iterable
from typing import NamedTuple, TypeGuard

from derive import expr
from derive.checking.evaluation.limits import Diverges, infinity_sign
from derive.checking.evaluation.optima import Solutions, Unbounded, solve
from derive.checking.evaluation.residuals import BELOW, STRICT, each_index, residuals
from derive.checking.evaluation.scope import Scope
from derive.expr import Claim, Expr, Optimizer, Relation
from derive.expr.claims import SEMIDEFINITE_SIGNS
from numeric.exact import Matrix, Truth
from numeric.exact.comparison import definite, positive, vanishes
from numeric.exact.matrices import column, height, identity, is_diagonal, scalar, shape_of
from numeric.exact.products import flattened, reshaped


class Comparison(NamedTuple):
    """The truth of a claim, with the two sides that decide it. A side that has no finite value is None."""

    truth: Truth
    left: Matrix | None = None
    right: Matrix | None = None
    note: str = ""

    @property
    def swapped(self) -> Comparison:
        return self._replace(left=self.right, right=self.left)


def truth(claim: Claim, scope: Scope) -> Truth:
    """It raises `NoValue` where a side is undefined or cannot be computed."""
    return compare(claim, scope).truth


def compare(claim: Claim, scope: Scope) -> Comparison:
    scope.context.budget.spend(6)
    match claim:
        case Relation(sign, left, right):
            if isinstance(right, Optimizer) and sign in ("=", "∈"):
                return _optimality(left, right, scope, only=sign == "=")
            if isinstance(left, Optimizer) and sign == "=":
                return _optimality(right, left, scope, only=True).swapped
            a, b = _extended(left, scope), _extended(right, scope)
            if isinstance(a, int) or isinstance(b, int):
                return _with_infinity(sign, a, b)
            if left.shape.is_scalar and _is_root(left) and _is_root(right):
                # Two equal norms have enclosures that only overlap, while their squares are rational.
                squares = _finite(sign, scope.value(left.arg), scope.value(right.arg), scope)
                return squares._replace(left=a, right=b)
            return _finite(sign, a, b, scope)
        case expr.Structure(kind, arg):
            holds = vanishes(column(residuals(claim, scope) or [0]))
            return Comparison(holds, scope.value(arg), None, f"the matrix is not {kind}")
        case expr.OneOf(arg, values):
            value, allowed = scope.value(arg), [scope.value(each) for each in values]
            holds = min(max(vanishes(scalar(x) - each) for each in allowed) for x in value.entries())
            return Comparison(holds, value, None, "an entry is none of the values listed")
        case expr.Conjunction(parts):
            return _weakest(compare(part, scope) for part in parts)
        case expr.ForEach(body=body):
            return _weakest(compare(body, inner) for inner in each_index(claim, scope))
        case expr.Implication(premise, conclusion):
            excused = truth(premise, scope).negated
            result = Comparison(excused) if excused is Truth.TRUE else compare(conclusion, scope)
            return result._replace(truth=max(excused, result.truth))
        case expr.Equivalence(left, right):
            return _weakest(compare(expr.Implication(*pair), scope) for pair in ((left, right), (right, left)))
        case expr.Asymptotic(left, right, variable, target):
            ratio = expr.Limit(expr.Quotient(left, right), variable, target, "")
            result = compare(Relation("=", ratio, expr.ones(ratio.shape)), scope)
            return result._replace(note="the ratio of the two sides does not tend to 1; its limit is shown on the left")
    raise TypeError(f"{claim} is not a claim")


def _is_root(side: Expr) -> TypeGuard[expr.Apply]:
    return isinstance(side, expr.Apply) and side.function == "sqrt"


def _weakest(comparisons: Iterable[Comparison]) -> Comparison:
    weakest = Comparison(Truth.TRUE)
    for comparison in comparisons:
        if comparison.truth < weakest.truth:
            weakest = comparison
        if weakest.truth is Truth.FALSE:
            break
    return weakest


def _finite(sign: str, left: Matrix, right: Matrix, scope: Scope) -> Comparison:
    difference, note = right - left if sign in BELOW else left - right, ""
    if sign in ("=", "≠"):
        holds = vanishes(difference) if sign == "=" else vanishes(difference).negated
    elif sign in SEMIDEFINITE_SIGNS:
        if not is_diagonal(difference):
            scope.context.budget.spend(difference.nrows() ** 4 * (64 + height(difference)) // 1000)
        holds = definite(difference, strictly=sign in STRICT)
        if holds is Truth.FALSE and vanishes(difference - difference.transpose()) is Truth.FALSE:
            note = "the difference of the two sides is not symmetric"
    else:
        holds = positive(difference.entries(), strictly=sign in STRICT)
    return Comparison(holds, left, right, note)


def _with_infinity(sign: str, left: Matrix | int, right: Matrix | int) -> Comparison:
    """Beside ±∞, every finite value compares as 0 does."""
    a, b = (side if isinstance(side, int) else 0 for side in (left, right))
    excess = b - a if sign in BELOW else a - b
    holds = (excess == 0) == (sign == "=") if sign in ("=", "≠") else excess >= (sign in STRICT)
    note = " and ".join(f"the {name} side is {'−' * (x < 0)}∞" for name, x in (("left", a), ("right", b)) if x)
    return Comparison(Truth.of(holds), None if a else left, None if b else right, note)


def _extended(side: Expr, scope: Scope) -> Matrix | int:
    """The value of a side, or ±1 for ±∞."""
    if direction := infinity_sign(side):
        return direction
    try:
        return scope.value(side)
    except Diverges as failure:
        if failure.limit is side:
            return failure.direction
        raise
    except Unbounded:
        if isinstance(side, expr.Optimum) and sum(isinstance(node, expr.Extremum) for node in expr.walk(side)) == 1:
            return -1 if side.goal == "min" else 1
        raise


def _optimality(offered: Expr, problem: Optimizer, scope: Scope, *, only: bool) -> Comparison:
    """Whether `offered` is an optimal point, or the only one."""
    word = f"{problem.goal}imiser"
    if isinstance(offered, Optimizer):
        return _same_solutions(solve(offered, scope), solve(problem, scope), problem, scope, only=only)
    value = scope.value(offered)
    try:
        solutions = solve(problem, scope)
    except Unbounded:
        return Comparison(Truth.FALSE, value, None, f"the objective has no bound, so there is no {word}")
    nearest = solutions.nearest(flattened(value))
    holds = vanishes(nearest - flattened(value))
    if only and holds is not Truth.FALSE and not solutions.is_unique:
        other = reshaped(nearest + _some_direction(solutions.freedom), *shape_of(value))
        return Comparison(Truth.FALSE, value, other, f"both points are {word}s, so there is more than one")
    return Comparison(holds, value, reshaped(nearest, *shape_of(value)))


def _same_solutions(a: Solutions, b: Solutions, problem: Optimizer, scope: Scope, *, only: bool) -> Comparison:
    """Whether each optimal point of `a` is one of `b`; with `only`, also the other way round."""
    shape = scope.context.dimensions(problem.shape)
    outside = (identity(a.freedom.nrows()) - b.freedom) * a.freedom
    point = a.point + _some_direction(outside.transpose()) if outside else a.point
    nearest = b.nearest(point)
    holds = Truth.FALSE if outside else vanishes(nearest - point)
    if only and holds is not Truth.FALSE and a.freedom != b.freedom:
        return _same_solutions(b, a, problem, scope, only=False).swapped
    return Comparison(holds, reshaped(point, *shape), reshaped(nearest, *shape))


def _some_direction(columns: Matrix) -> Matrix:
    """A column that is not 0, in whole numbers."""
    direction = column(next(entries for entries in columns.transpose().tolist() if any(entries)))
    return direction * direction.numer_denom()[1]
