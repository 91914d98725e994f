"""Values for symbols, one after another: propose, repair, and keep only what meets every fact."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from derive.checking.evaluation import Scope, truth
from derive.checking.evaluation.optima import solve
from derive.checking.evaluation.residuals import sign_of
from derive.checking.sampling.attempts import attempt
from derive.checking.sampling.proposals import Proposer
from derive.checking.sampling.region import ORDER_SIGNS, Bound, Region
from derive.checking.sampling.repairs import Candidate, Repairer
from derive.expr import Claim, Optimizer, Symbol
from numeric.exact import Matrix, Truth
from numeric.exact.families import Source, general
from numeric.exact.matrices import is_exact
from numeric.exact.products import reshaped


@dataclass
class Drawing:
    """A sample in the making. Each value that it accepts is defined in `scope`."""

    scope: Scope
    source: Source
    values: dict[Symbol, Matrix] = field(default_factory=dict)
    certain: bool = True
    """False once a fact was met only as far as enclosures can tell."""

    def extend(self, regions: Sequence[Region], wishes: Mapping[Symbol, Matrix]) -> bool:
        """Draw each symbol, at or near its wish if there is one. False if one of them found no value."""
        return all(attempt(self._draw, region, wishes.get(region.symbol)) for region in regions)

    def accept(self, symbol: Symbol, value: Matrix) -> None:
        self.values[symbol] = value
        self.scope.define(symbol, value)

    def meets(self, facts: Sequence[Claim], scope: Scope, solved: Sequence[Claim] = ()) -> bool:
        certain = True
        for fact in facts:
            holds = attempt(truth, fact, scope) or Truth.FALSE
            # A tie under ≤ is most often a rounded bound, just on the wrong side.
            if holds < Truth.LIKELY or (holds is Truth.LIKELY and sign_of(fact) in ORDER_SIGNS and fact not in solved):
                return False
            certain &= holds is Truth.TRUE or fact in solved
        self.certain &= certain and not scope.context.estimated
        return True

    def _draw(self, region: Region, wish: Matrix | None) -> bool:
        symbol = region.symbol
        for value, solved in self._candidates(region, wish):
            if symbol.integer and not (is_exact(value) and all(x.q == 1 for x in value.entries())):
                continue
            if not region.facts or self.meets(region.facts, self.scope.bind({symbol: value}), solved):
                self.accept(symbol, value)
                return True
        return False

    def _candidates(self, region: Region, wish: Matrix | None) -> Iterator[Candidate]:
        if region.value:
            yield Candidate(self._assigned(region.value), (region.value.fact,))
            return
        proposer = Proposer(region, self.scope, self.source, [*self.values.values()])
        repairer = Repairer(region, self.scope, self.source, steady=wish is not None)
        for proposal in proposer.proposals(wish):
            if region.curved_inequalities and wish is None and self.source.at_edge(0.4):
                yield from repairer.on_boundary(proposal)
            yield Candidate(proposal)
            if wish is not None and self.source.mood.is_plain:
                yield from repairer.on_boundary(proposal)
            yield from repairer.shortcuts(proposal)
            if repairer.is_hopeless():
                return
            yield from repairer.repairs(proposal, proposer.anchor)

    def _assigned(self, equation: Bound) -> Matrix:
        """The other side. Of an arg min, any one of its points."""
        if not isinstance(equation.limit, Optimizer):
            return self.scope.value(equation.limit)
        solutions = solve(equation.limit, self.scope)
        point = solutions.nearest(general(self.source, solutions.point.nrows(), 1, 1))
        return reshaped(point, *self.scope.context.dimensions(equation.limit.shape))
