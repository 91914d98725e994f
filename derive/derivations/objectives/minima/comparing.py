"""A minimum found by listing all the stationary points, as a course on calculus does for a polynomial."""

from collections.abc import Mapping

from derive import expr as ex
from derive.derivations.objectives.minima.elimination import Minimiser
from derive.derivations.objectives.problem.claims import vanishes
from derive.derivations.objectives.problem.problem import Problem
from derive.derivations.objectives.textbook.polynomials import StationaryPoint, stationary_points
from derive.expr import Derivative, Expr, Relation, Symbol


def write_comparison(problem: Problem, gradients: Mapping[Symbol, Expr]) -> Minimiser | None:
    """None if the points cannot be listed."""
    points = None if problem.domain else stationary_points(problem.objective, problem.variables, problem.tidy)
    if points is None:
        return None
    if not points:
        problem.board.note("The gradient is 0 at no real point, so there is no minimum.")
        return {}
    for variable, gradient in gradients.items():
        problem.stationarity(Derivative(problem.f, variable), gradient)
    problem.board.note(f"There {'is one real solution' if len(points) == 1 else f'are {len(points)} real solutions'}.")
    for point in points:
        _write_point(problem, point)
    lowest, *others = points
    may_be_least = lowest.kind not in ("saddle", "local maximum")
    status = problem.trial(Relation("≥", problem.f, lowest.value), "no point is lower") if may_be_least else "refuted"
    if status == "refuted":
        problem.board.note(f"The lowest is a {lowest.kind}, and ${problem.f.name}$ goes lower, so there is no minimum.")
        return {}
    if status != "proved":
        problem.board.note("It was not shown that no other point is lower, so no minimum over all values is claimed.")
        return {}
    if any(other.value is lowest.value for other in others):
        problem.board.note("So each stationary point with that value is a minimiser.")
    else:
        problem.board.note("So the stationary point with that value is the only minimiser.")
    return lowest.place


def _write_point(problem: Problem, point: StationaryPoint) -> None:
    there = [Relation("=", variable, value) for variable, value in point.place.items()]
    slopes = [vanishes(Derivative(problem.f, variable)) for variable in point.place]
    noun = "second derivative" if point.hessian.shape.is_scalar else "Hessian"
    reason = f"the {noun} is {problem.in_words(point.hessian)}: a {point.kind}"
    problem.step(ex.Conjunction((*slopes, Relation("=", problem.f, point.value))), reason, *there)
