"""A bound that holds at small sizes only because its constant is large: the sides close in as the sizes double."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, product

from flint import arb, fmpq

from derive.checking.evaluation import Budget, Context
from derive.checking.evaluation.residuals import BELOW
from derive.checking.sampling import Instance, Mood
from derive.checking.sampling.region import ORDER_SIGNS
from derive.checking.search.examining import Finding
from derive.checking.search.hunt import Hunt
from derive.checking.search.tally import at
from derive.expr import Relation, Symbol
from numeric.exact import NoValue, Real
from numeric.exact.matrices import filled, identity

type Scales = dict[Symbol, Real]

_DOUBLINGS = tuple(2**k for k in range(1, 16))
_TRIAL_WORK = 120_000
_BEYOND = (fmpq(1024), fmpq(1, 1024))
_MOST_GROWN = 4
_FEWEST_RATIOS = 4
_STEADY = 0.97
"""The share of one gain that the next must keep. Under a true bound the gains add up to at most 1, so they fade."""


def follow_trends(hunt: Hunt) -> None:
    """Go on while the sides close in steadily. If they still do where the work runs out, the claim is in doubt."""
    claim = hunt.goal.conclusion
    if not isinstance(claim, Relation) or claim.sign not in ORDER_SIGNS or not claim.left.shape.is_scalar:
        return
    names = [each.name for each in hunt.sampler.integers]
    moods = (Mood.SPIKY, Mood.FLAT) if hunt.sampler.reals else (Mood.GENERIC,)
    groups = dict.fromkeys((*((name,) for name in names[:_MOST_GROWN]), tuple(names)))
    for mood in moods if names else ():
        for scales, grown in product(_scales(hunt, claim, mood), groups):
            if size := _closing_in_up_to(hunt, claim, mood, scales, grown):
                last = at(dict.fromkeys(grown, size))
                hunt.tally.suspect(
                    f"the sides are still closing in{last}, so the claim may fail at a size out of reach"
                )
                return


def _closing_in_up_to(hunt: Hunt, claim: Relation, mood: Mood, scales: Scales, grown: Sequence[str]) -> int | None:
    ratios: list[float] = []
    for size in _DOUBLINGS:
        finding = _trial(hunt, mood, scales, dict.fromkeys(grown, size))
        # The givens may move the sizes a little, as n > d does, or hold them down.
        if finding is None or 2 * max(finding.instance.whole_numbers[name] for name in grown) <= size:
            break
        ratios.append(_ratio(claim, finding))
        if not _closes_in(ratios[-_FEWEST_RATIOS:]):
            return None
    return _DOUBLINGS[len(ratios) - 1] if len(ratios) >= _FEWEST_RATIOS else None


def _scales(hunt: Hunt, claim: Relation, mood: Mood) -> Iterator[Scales]:
    """Plain data as they are, and then pushed to an edge of the givens, where that brings the sides closer."""
    plain = {x: fmpq(1) for x in hunt.sampler.reals if not x.shape.is_scalar}
    yield plain
    if hunt.sampler.constrained.isdisjoint(plain):
        return
    usual = _trial(hunt, mood, plain, {})
    for scale in _BEYOND:
        far = _trial(hunt, mood, dict.fromkeys(plain, scale), {})
        pushed = plain | {x: scale for x in plain if far and far.instance.values[x][0, 0] != scale}
        if pushed != plain and (edge := _trial(hunt, mood, pushed, {})):
            if not usual or _ratio(claim, edge) > _ratio(claim, usual):
                yield pushed


def _trial(hunt: Hunt, mood: Mood, scales: Scales, grown: dict[str, int]) -> Finding | None:
    """At multiples of 11ᵀ or of I, or as near to them as the givens allow."""
    sizes = {each.name: 2 for each in hunt.sampler.integers} | grown
    context, values = Context(sizes, Budget(0)), {}
    for symbol, scale in scales.items():
        with suppress(NoValue):
            shape = context.dimensions(symbol.shape)
            values[symbol] = (filled(*shape, 1) if mood is Mood.FLAT else identity(*shape)) * scale
    near = Instance(sizes, values, hunt.sampler.randomness, seed=0, certain=False)
    return hunt.trial(mood, sizes, near=near, work=_TRIAL_WORK, again=True)


def _ratio(claim: Relation, finding: Finding) -> float:
    """The size of the side that is nearer to 0, as a share of the other's. It is 0 if their signs differ."""
    _, left, right, _ = finding.comparison
    if left is None or right is None:
        return 0
    low, high = (arb(side[0, 0]) for side in ((left, right) if claim.sign in BELOW else (right, left)))
    return float(low / high) if low > 0 else float(high / low) if high < 0 else 0


def _closes_in(ratios: list[float]) -> bool:
    gains = [later - earlier for earlier, later in pairwise(ratios)]
    return all(gain > 0 for gain in gains) and all(later > _STEADY * earlier for earlier, later in pairwise(gains))
