"""A squared distance plus a 1-norm falls apart into one problem for each entry, which soft thresholding solves."""

from dataclasses import dataclass
from typing import Self

from derive import expr as ex
from derive.algebra.calculus import differentiate
from derive.algebra.calculus.building import entrywise
from derive.algebra.forms import Tidier, entry_of, expand, linear_equation, simplest, written, written_sum
from derive.derivations.objectives.minima.elimination import Minimiser
from derive.derivations.objectives.problem.claims import positive
from derive.derivations.objectives.problem.problem import Problem
from derive.expr import Apply, Expr, Relation, Symbol
from derive.expr.degree import degree


@dataclass(frozen=True)
class Separable:
    """weight ‖w − centre‖² + price ‖w‖₁ + constant"""

    weight: Expr
    centre: Expr
    price: Expr
    constant: Expr
    tidy: Tidier

    @classmethod
    def of(cls, objective: Expr, w: Symbol, tidy: Tidier) -> Self | None:
        terms = tidy.terms(objective)
        penalties = [term for term in terms if written(term.split([w])[1]) in (ex.Norm(w, ex.ONE), Apply("abs", w))]
        smooth = written_sum([term for term in terms if term not in penalties], ex.SCALAR)
        if len(penalties) != 1 or degree(smooth, [w]) != 2:
            return None
        equation = linear_equation(differentiate(smooth, w), w, tidy)
        if equation is None or not equation.left.shape.is_scalar:
            return None
        weight, centre = tidy(written(equation.scale) * equation.left / 2), equation.solution(tidy)
        constant = simplest(expand(ex.substitute(smooth, {w: centre}), tidy), tidy)
        return cls(weight, centre, written(penalties[0].split([w])[0]), constant, tidy)

    @property
    def threshold(self) -> Expr:
        return self.tidy(self.price / (2 * self.weight))

    def share(self, entry: Expr, centre: Expr) -> Expr:
        """What one entry adds to the objective."""
        return self.weight * (entry - centre) ** 2 + self.price * Apply("abs", entry)

    def by_entries(self, w: Expr, centre: Expr) -> Expr:
        if w.shape.is_scalar:
            return self.share(w, centre)
        j = ex.fresh_index(w, centre, ex.integer_symbol("i"))
        return ex.sum_over(j, w.shape.rows, self.share(entry_of(w, j), entry_of(centre, j)))

    def thresholded(self, centre: Expr) -> Expr:
        excess = Apply("abs", centre) - self.threshold * ex.ones(centre.shape)
        return entrywise(Apply("sign", centre), ex.Pairwise("max", excess, ex.ZERO))


def write_soft_threshold(problem: Problem) -> Minimiser | None:
    w, *others = problem.variables
    parts = None if others or not w.shape.is_column else Separable.of(problem.objective, w, problem.tidy)
    if parts is None or not problem.proves(
        ex.Conjunction((positive(parts.weight, strictly=True), positive(parts.price, strictly=False)))
    ):
        return None
    t = problem.new_symbol("tsr", ex.SCALAR)
    s = problem.new_symbol("srq", ex.SCALAR, t)
    apart = parts.by_entries(w, parts.centre) + parts.constant
    if problem.tidy(apart) is not problem.objective:
        outcome = "" if w.shape.is_scalar else ", which leaves a term for each entry"
        problem.chain(problem.f, (apart, f"complete the square{outcome}"))
    soft = problem.define("STR", (s,), parts.thresholded(s), "The soft threshold is")
    reason = f"it is best to move from ${s.name}$ towards 0 by {problem.in_words(parts.threshold)}, and to stop there"
    problem.step(Relation("≥", parts.share(t, s), parts.share(soft, s)), reason)
    problem.board.note("So soft thresholding gives the minimiser, which is unique by strict convexity.")
    return {w: parts.thresholded(parts.centre)}
