"""Proving one relation, with no derivative, expectation or optimum left in it, from a list of facts."""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from derive import expr as ex
from derive.algebra.normal import determinants, equations, functions, inverses, renaming, tables, words
from derive.algebra.normal.matrices import Matrix
from derive.algebra.normal.scalars import NIL, NoNormalForm, Rational, Scalar
from derive.algebra.normal.theory import Theory
from derive.algebra.normal.translation import Translation
from derive.algebra.order import definiteness, inequalities, invertibility, signs
from derive.algebra.proof import consequences, equality, hypotheses, reminders
from derive.algebra.proof.preparation import Problem

_DEEPEST_SEARCH, _BEFORE_COMPLETION = 4, 2

BY_NORMAL_FORM = "both sides have the same normal form"
BY_COMPLETION = "the sides are equal by the equations of the inverses and the givens"


class Attempts:
    """The work left to one proof, and what it has settled."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.most_at_once = steps
        self.was_cut_short = False
        self._settled: dict[Problem, str | None] = {}

    def method_for(self, problem: Problem) -> str | None:
        """Try with products kept whole, and then, if that could differ, written out over their entries."""
        if problem in self._settled:
            return self._settled[problem]
        is_equation = isinstance(problem.goal, ex.Relation) and problem.goal.sign == "="
        is_final = True
        for by_entries in (False, True):
            allowed = min(self.steps // 2, self.most_at_once // (1 if is_equation else 3))
            theory, method = Theory(allowed, by_entries=by_entries), None
            with suppress(NoNormalForm):
                method = _attempt(Translation(theory), problem)
            self.steps -= allowed - theory.steps
            is_final &= theory.steps >= 0
            if method or not theory.could_write_out:
                break
        self.was_cut_short |= not (is_final or method)
        if is_final or method:
            self._settled[problem] = method
        return method


def _attempt(reading: Translation, problem: Problem) -> str | None:
    for size in problem.sizes:
        reading.theory.size(size)
    hypotheses.assume_all(reading, list(problem.facts))
    reading = reading.afresh()
    if isinstance(problem.goal, ex.Structure):
        arg = problem.goal.arg
        return _equality(reading.matrix(arg - ex.DiagonalMatrix(ex.DiagonalOf(arg)))) if arg.shape.is_square else None
    if isinstance(problem.goal, ex.Implication):
        return "one equation is a multiple of the other" if _is_multiple(reading, problem.goal) else None
    if not isinstance(problem.goal, ex.Relation):
        return None
    goal = hypotheses.facing_right(problem.goal)
    if (side := hypotheses.full_rank_side(goal)) is not None and _has_full_rank(reading.matrix(side)):
        return "no non-zero vector is sent to zero"
    difference = reading.matrix(goal.left) - reading.matrix(goal.right)
    if goal.sign == "=":
        return (
            _by_definition(reading, goal, equality.is_zero)
            or _equality(difference)
            or _by_definition(reading, goal, _equality)
        )
    return _order(reading, goal, difference)


def _is_multiple(reading: Translation, goal: ex.Implication) -> bool:
    """Whether the equation that is concluded is that of the premise, times a number."""
    match goal:
        case ex.Implication(ex.Relation("=", a, b), ex.Relation("=", c, d)) if a.shape == c.shape:
            known, wanted = reading.matrix(a - b), reading.matrix(c - d)
            scales = (abs(fmpq(x) / y) for y in _numbers_in(known)[:1] for x in _numbers_in(wanted))
            multiples = (known * Scalar.of(side * x) for x in dict.fromkeys(scales) for side in (1, -1))
            return any(equality.is_zero(wanted - multiple) for multiple in multiples)
    return False


def _numbers_in(matrix: Matrix) -> list[Rational]:
    return [number for coefficient in matrix.terms.values() for number in coefficient.terms.values()]


def _equality(difference: Matrix) -> str | None:
    if equality.is_zero(difference):
        return BY_NORMAL_FORM
    return BY_COMPLETION if equality.is_zero_after_completion(difference) else None


def _by_definition(reading: Translation, goal: ex.Relation, is_zero: Callable[[Matrix], object]) -> str | None:
    """A pseudoinverse and a root are the only matrices with their properties."""
    for one, other in ((goal.left, goal.right), (goal.right, goal.left)):
        match one:
            case ex.PseudoInverse(arg) if all(map(is_zero, inverses.penrose(*map(reading.matrix, (arg, other))))):
                return "Penrose's four equations hold"
            case ex.Power(base, exponent) if ex.number_in(exponent) == functions.HALF and not one.shape.is_scalar:
                root = reading.matrix(other)
                if is_zero(root @ root - reading.matrix(base)) and _is_semidefinite(root, strict=False):
                    return "it is semidefinite, and has that square"
    return None


def _has_full_rank(matrix: Matrix) -> bool:
    theory = matrix.theory
    return (
        invertibility.is_injective(matrix)
        or (matrix.shape.is_square and not signs.of(theory, determinants.determinant(theory, matrix)) & NIL)
        or _is_semidefinite(matrix.T @ matrix, strict=True)
    )


def _is_semidefinite(matrix: Matrix, *, strict: bool, deepest: int = _DEEPEST_SEARCH) -> bool:
    return any(definiteness.is_semidefinite(matrix, strict=strict, depth=depth) for depth in range(1, deepest + 1))


def _order(reading: Translation, goal: ex.Relation, difference: Matrix) -> str | None:
    theory, strict = reading.theory, goal.sign in ">≻≠"
    if goal.sign in "≻⪰":
        if ex.is_zero(goal.right) and _is_semidefinite_as_written(reading, goal.left, strict):
            return "it is a sum of squares"
        questions = [difference]
    elif goal.sign != "≠":
        questions = [Matrix.of(theory, tables.any_entry(difference))]
    elif difference.shape.is_scalar:
        questions = [difference, -difference, difference @ difference]
    else:
        questions = [Matrix.of(theory, words.trace(difference.T @ difference))]
    if goal.sign not in "≻⪰":
        reminders.recall(reading, goal)
    consequences.measure_columns(theory)
    if not any(_is_semidefinite(question, strict=strict, deepest=_BEFORE_COMPLETION) for question in questions):
        if list(equations.completion(theory)):
            questions = list(map(renaming.refreshed, questions))
        if not any(_is_semidefinite(question, strict=strict) for question in questions):
            return None
    return "the difference is a sum of terms that cannot be negative"


def _is_semidefinite_as_written(reading: Translation, expr: ex.Expr, strict: bool) -> bool:
    """Sums, and products LᵀKL, are looked at before they are multiplied out."""

    def holds(part: ex.Expr, strictly: bool = strict) -> bool:
        return _is_semidefinite_as_written(reading, part, strictly)

    if isinstance(expr, ex.Add) and all(holds(term, False) for term in expr.terms):
        if not strict or any(map(holds, expr.terms)):
            return True
    if isinstance(expr, ex.Product) and not expr.shape.is_scalar:
        weight = reading.scalar(ex.multiply(factor for factor in expr.factors if factor.shape.is_scalar))
        chain = [factor for factor in expr.factors if not factor.shape.is_scalar]
        outer = reading.matrix(chain[-1])
        if len(chain) > 1 and reading.matrix(chain[0]) == outer.T:
            core = ex.multiply(chain[1:-1]) if len(chain) > 2 else ex.identity(outer.shape.rows)
            if inequalities.holds(reading.theory, weight, strict=strict, depth=1) and holds(core):
                if not strict or invertibility.is_injective(outer):
                    return True
    return definiteness.is_semidefinite(reading.matrix(expr), strict=strict)
