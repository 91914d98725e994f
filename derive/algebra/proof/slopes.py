"""Inequalities by calculus in one variable, where algebra alone cannot compare a function with a polynomial."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations, product

from derive import expr as ex
from derive.algebra.calculus import differentiate
from derive.algebra.proof.hypotheses import facing_right
from derive.algebra.proof.optimality import is_linear_bound, is_smooth
from derive.algebra.proof.preparation import Problem
from derive.expr.degree import degree

_TRANSCENDENTAL = ("exp", "log", "sin", "cos", "arctan", "erf")
_POINTS = (ex.ZERO, ex.ONE, ex.as_expr(Fraction(1, 2)))


def method_for(problem: Problem, holds: Callable[[Problem], object]) -> str | None:
    goal = problem.goal
    if not isinstance(goal, ex.Relation) or goal.sign not in "<≤>≥" or not goal.left.shape.is_scalar:
        return None
    calls = (node for node in ex.walk(goal) if isinstance(node, ex.Apply) and node.function in _TRANSCENDENTAL)
    inside = {symbol for call in calls for symbol in call.symbols}
    gaps = [_Gap(problem, t, holds) for t in goal.symbols if t in inside and t.shape.is_scalar and not t.integer]
    if any(gap.is_concave_between(ex.ZERO, ex.ONE) for gap in gaps):
        return "it holds at both ends, and the gap between the sides is concave"
    if all(symbol.shape.is_scalar for symbol in goal.symbols):
        starts = [*product(gaps, _POINTS), *((gap, other.t) for gap, other in permutations(gaps, 2))]
        if any(gap.grows_from(point) for gap, point in starts):
            return "the sides meet at a point, and part from there"
    return None


class _Gap:
    """The larger side less the smaller, as a function of t."""

    def __init__(self, problem: Problem, t: ex.Symbol, holds: Callable[[Problem], object]) -> None:
        assert isinstance(problem.goal, ex.Relation)
        goal = facing_right(problem.goal)
        self.problem, self.t, self.holds = problem, t, holds
        self.value, self.sign = goal.left - goal.right, goal.sign

    def is_concave_between(self, start: ex.Expr, end: ex.Expr) -> bool:
        segment = (ex.Relation("≥", self.t, start), ex.Relation("≥", end, self.t))
        stated = {facing_right(fact) for fact in self.problem.facts if isinstance(fact, ex.Relation)}

        def holds_at_ends(claim: ex.Claim) -> bool:
            return all(self._shown(self._at(claim, point)) for point in (start, end))

        def holds_throughout(need: ex.Claim, _: object) -> bool:
            return holds_at_ends(need) if is_linear_bound(need, self.t) else self._shown(need, *segment)

        return (
            all(side in stated or ex.Relation(">", side.left, side.right) in stated for side in segment)
            and holds_at_ends(ex.Relation(self.sign, self.value, ex.ZERO))
            and is_smooth(self.value, self.t, holds_throughout)
            and (
                self._is_concave_in_a_vector()
                or self._shown(ex.Relation("≤", differentiate(self._slope(), self.t), ex.ZERO), *segment)
            )
        )

    def _is_concave_in_a_vector(self) -> bool:
        """Whether the gap is a(t) + g(u(t)), where a and the vector u are affine, and g is concave everywhere."""
        t, columns = self.t, (n for n in ex.walk(self.value) if isinstance(n, ex.Add) and n.shape.is_vector)
        line = next((u for u in columns if u.shape.is_column and degree(u, [t]) == 1), None)
        if line is None or any(set(node.bound).intersection(line.symbols) for node in ex.walk(self.value)):
            return False
        point = ex.unused_like(ex.symbol("u", line.shape.rows), self.value, *self.problem.facts)
        value = ex.rewrite(self.value, lambda node: point if node is line else node)
        rate = differentiate(value, t)
        if t in rate.symbols or point in rate.symbols or not is_smooth(value, point, lambda need, _: self._shown(need)):
            return False
        hessian = differentiate(differentiate(value, point), point)
        return self._shown(ex.Relation("⪯", hessian, ex.zero(hessian.shape)))

    def grows_from(self, point: ex.Expr) -> bool:
        """The mean value theorem. Of what is known of t, only linear bounds are sure to hold on the way to it."""
        t, shown, facts = self.t, self._shown, self.problem.facts
        bounds = [facing_right(fact) for fact in facts if is_linear_bound(fact, t) and fact.sign in "<≤>≥"]

        def grows_towards(side: ex.Sign, never: ex.Sign, slope: ex.Expr) -> bool:
            beyond = ex.Relation(side, t, point)
            return shown(ex.Relation(never, t, point), *bounds) or shown(
                ex.Relation(self.sign, slope, ex.ZERO), *bounds, beyond
            )

        return (
            shown(self._at(ex.Relation("=", self.value, ex.ZERO), point))
            and is_smooth(self.value, t, lambda need, _: shown(self._at(need, point)) and shown(need, *bounds))
            and all(shown(self._at(ex.Relation("≥", bound.left, bound.right), point)) for bound in bounds)
            and (self.sign == "≥" or shown(ex.Relation("≠", t, point), *facts))
            and grows_towards(">", "≤", self._slope())
            and grows_towards("<", "≥", -self._slope())
        )

    def _slope(self) -> ex.Expr:
        return differentiate(self.value, self.t)

    def _at(self, claim: ex.Claim, point: ex.Expr) -> ex.Claim:
        return ex.substitute(claim, {self.t: point})

    def _shown(self, claim: ex.Claim, *about_t: ex.Claim) -> bool:
        others = (fact for fact in self.problem.facts if self.t not in fact.symbols)
        return bool(self.holds(Problem(claim, (*others, *about_t), self.problem.sizes)))
