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
    for variable, gradient in gradients.items():
        problem.stationarity(Derivative(problem.f, variable), gradient)
    if not points:
        problem.board.note("There is no real solution, and so no minimum.")
        return {}
    problem.board.note(f"There {'is one real solution' if len(points) == 1 else f'are {len(points)} real solutions'}.")
    for point in points:
        _write_point(problem, point)
    lowest, *others = points
    if lowest.kind in ("saddle", "local maximum"):
        problem.board.note("A minimiser would be the lowest of the stationary points, so there is no minimum.")
        return {}
    if not problem.proven(Relation("≥", problem.f, lowest.value), "no point is lower"):
        problem.board.note("It was not shown that no other point is lower, so no minimum over all values is claimed.")
        return {}
    is_only = all(other.value is not lowest.value for other in others)
    problem.board.note(
        f"So {'the only minimiser is the' if is_only else 'the minimisers are each'} point with that value."
    )
    return lowest.place


def _write_point(problem: Problem, point: StationaryPoint) -> None:
    there = [Relation("=", variable, value) for variable, value in point.place.items()]
    slopes = [vanishes(Derivative(problem.f, variable)) for variable in point.place]
    noun = "second derivative" if point.hessian.shape.is_scalar else "Hessian"
    reason = f"the {noun} is {problem.in_words(point.hessian)}: a {point.kind}"
    problem.step(ex.Conjunction((*slopes, Relation("=", problem.f, point.value))), reason, *there)
