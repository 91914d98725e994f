"""The coefficients of a quadratic, read off its values, and its extremes on an ellipsoid."""

from typing import NamedTuple

from flint import fmpq

from derive.checking.evaluation.residuals import Coordinates
from derive.checking.evaluation.scope import Scope
from derive.expr import Apply, Claim, Expr, Extremum, Quotient, Relation, is_zero
from derive.expr.degree import degree
from numeric.exact import Matrix, Real, Truth
from numeric.exact.comparison import definite, vanishes
from numeric.exact.duals import Value
from numeric.exact.functions import multiple
from numeric.exact.linear import inverse
from numeric.exact.matrices import scalar, unit, zeros
from numeric.exact.products import side_by_side, stacked
from numeric.exact.scalars import FUNCTIONS
from numeric.exact.spectral import eigenvalues


class Quadratic(NamedTuple):
    """constant + gradientᵀx + ½ xᵀ hessian x"""

    constant: Value
    gradient: Value
    hessian: Value

    @property
    def is_centred(self) -> bool:
        return vanishes(self.gradient) is Truth.TRUE

    @property
    def is_bowl(self) -> bool:
        return self.is_centred and definite(self.hessian, strictly=True) is Truth.TRUE


def coefficients(quadratic: Expr, coordinates: Coordinates) -> Quadratic:
    """Differences give them exactly."""
    count = coordinates.count
    coordinates.scope.context.budget.require(10 * count * count)

    def at(point: Matrix) -> Value:
        return coordinates.at(point).value(quadratic)

    units = [unit(count, 1, i) for i in range(count)]
    base, single = at(zeros(count, 1)), [at(each) for each in units]
    pairs = ((i, j) for i in range(count) for j in range(i + 1))
    second = {(i, j): at(units[i] + units[j]) - single[i] - single[j] + base for i, j in pairs}
    gradient = stacked([single[i] - base - multiple(fmpq(1, 2), second[i, i]) for i in range(count)])
    rows = [side_by_side([second[max(i, j), min(i, j)] for j in range(count)]) for i in range(count)]
    return Quadratic(base, gradient, stacked(rows))


def under_root(node: Expr) -> Expr | None:
    """A quotient of two roots is the root of a quotient."""
    match node:
        case Apply("sqrt", arg):
            return arg
        case Quotient(Apply("sqrt", top), Apply("sqrt", bottom)):
            return Quotient(top, bottom)
    return None


def spectral_optimum(problem: Extremum, scope: Scope) -> Matrix | None:
    """The extreme of a Rayleigh quotient, or of a quadratic or linear form on an ellipsoid. None for other problems."""
    if scope.level or len(problem.constraints) > 1 or any(variable.integer for variable in problem.variables):
        return None
    root = under_root(problem.objective)
    objective, side = root or problem.objective, 1 if problem.goal == "min" else -1
    signed = objective if side > 0 else -objective
    if all(_excludes_zero(constraint, problem) for constraint in problem.constraints) and isinstance(
        objective, Quotient
    ):
        top = objective.numerator if side > 0 else -objective.numerator
        least = _least_ratio(top, objective.denominator, problem, scope)
    else:
        least = _least_on_ellipsoid(signed, problem, scope)
    if least is None or (root and side * least < 0):
        return None
    return scalar(FUNCTIONS["sqrt"](side * least) if root else side * least)


def _excludes_zero(constraint: Claim, problem: Extremum) -> bool:
    match constraint:
        case Relation("≠", left, right):
            return left in problem.variables and is_zero(right)
    return False


def _both(first: Expr, second: Expr, problem: Extremum, scope: Scope) -> list[Quadratic] | None:
    """Two quadratics, of which the second is a bowl about 0."""
    if max(degree(each, problem.variables) for each in (first, second)) > 2:
        return None
    pair = [coefficients(each, Coordinates(problem.variables, scope)) for each in (first, second)]
    return pair if pair[1].is_bowl else None


def _least_ratio(top: Expr, bottom: Expr, problem: Extremum, scope: Scope) -> Real | None:
    pair = _both(top, bottom, problem, scope)
    if not pair or not pair[0].is_centred or any(vanishes(each.constant) is not Truth.TRUE for each in pair):
        return None
    return _least_eigenvalue(pair[0], pair[1], scope)


def _least_on_ellipsoid(objective: Expr, problem: Extremum, scope: Scope) -> Real | None:
    match problem.constraints:
        case (Relation("=" | "≤" as sign, left, right),) if left.shape.is_scalar and not degree(
            right, problem.variables
        ):
            square = under_root(left)
        case _:
            return None
    if square and not scope.number(right) > 0:
        return None
    pair = _both(objective, square - right * right if square else left - right, problem, scope)
    if not pair or not (radius := -pair[1].constant[0, 0]) > 0:
        return None
    form, bowl = pair
    if form.is_centred:
        least = _least_eigenvalue(form, bowl, scope)
        return form.constant[0, 0] + radius * (least if sign == "=" else (least - abs(least)) / 2)
    if vanishes(form.hessian) is not Truth.TRUE:
        return None
    reach = (form.gradient.transpose() * inverse(bowl.hessian) * form.gradient)[0, 0]
    return form.constant[0, 0] - FUNCTIONS["sqrt"](2 * radius * reach)


def _least_eigenvalue(form: Quadratic, bowl: Quadratic, scope: Scope) -> Real:
    scope.context.budget.spend(25 * form.hessian.nrows() ** 2)
    return eigenvalues(inverse(bowl.hessian) * form.hessian)[-1]
