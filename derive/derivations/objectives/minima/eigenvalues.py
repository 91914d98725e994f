"""Objectives whose stationary points are eigenvectors: a Rayleigh quotient, or a quadratic form on the unit sphere."""

from derive import expr as ex
from derive.algebra.forms import Term, expand, leading_part, written
from derive.derivations.objectives.problem.claims import vanishes
from derive.derivations.objectives.problem.problem import Problem
from derive.expr import Expr, Relation
from derive.expr.degree import degree


def write_rayleigh_quotient(problem: Problem) -> bool:
    """Say what holds of vᵀAv / vᵀBv, if the objective is of that form."""
    term = problem.tidy.term(problem.objective)
    below = [pair for pair in term.split(problem.variables)[1].scalars if pair[1] < 0]
    denominator = written(Term(scalars=tuple(below)) ** -1)
    A, B = (_matrix_of(problem, form) for form in (problem.tidy(problem.objective * denominator), denominator))
    if A is None or B is None:
        return False
    (v,) = problem.variables
    eigenvector = Relation("=", problem.tidy(A * v), problem.f * problem.tidy(B * v))
    problem.step(ex.Equivalence(vanishes(ex.Derivative(problem.f, v)), eigenvector), "set the gradient to zero")
    _write_least_eigenvalue(problem, ex.Inverse(B) * A)
    return True


def write_bound_on_sphere(problem: Problem) -> bool:
    """Say what holds of vᵀAv under vᵀBv = 1, if the problem is of that form."""
    match problem.constraints:
        case [Relation("=", left, ex.ONE) as constraint]:
            A, B = _matrix_of(problem, problem.objective), _matrix_of(problem, left)
            if A is not None and B is not None:
                _write_least_eigenvalue(problem, ex.Inverse(B) * A, constraint)
                return True
    return False


def _matrix_of(problem: Problem, form: Expr) -> Expr | None:
    """The symmetric A of a form vᵀAv."""
    variable, *others = variables = problem.variables
    if others or not variable.shape.is_column or variable.shape.is_scalar or degree(form, variables) != 2:
        return None
    if problem.tidy(leading_part(form, variables)) is not problem.tidy(form):
        return None
    return problem.simplest(expand(problem.derivative(problem.derivative(form, variable), variable) / 2, problem.tidy))


def _write_least_eigenvalue(problem: Problem, pencil: Expr, *assuming: Relation) -> None:
    """That of −A is minus the largest of A."""
    is_negated = problem.tidy.term(pencil).number < 0
    matrix = problem.tidy(-pencil if is_negated else pencil)
    least = -ex.Eigenvalue(matrix, ex.ONE) if is_negated else ex.Eigenvalue(matrix, ex.size_expr(matrix.shape.rows))
    problem.board.note(
        f"So the stationary points are eigenvectors of {problem.in_words(matrix)}. The problem is not convex, and they "
        "need not all be minimisers."
    )
    if problem.attempt(Relation("≥", problem.f, least), "expand in a basis of eigenvectors", *assuming):
        problem.board.note(
            f"The minimum is {problem.in_words(least)}, reached at the eigenvectors for that eigenvalue. They have no "
            "closed form, and the minimiser is not unique: its negative is one too."
        )
    else:
        problem.board.note("The givens do not show that there is a minimum.")
