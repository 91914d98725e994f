"""A bound that holds at small sizes only because its constant is large: the sides close in as the sizes double."""

from itertools import pairwise, product

from flint import arb

from derive.checking.evaluation.residuals import BELOW
from derive.checking.sampling import Mood
from derive.checking.sampling.region import ORDER_SIGNS
from derive.checking.search.examining import Finding
from derive.checking.search.hunt import Hunt
from derive.checking.search.tally import at
from derive.expr import Relation

_DOUBLINGS = tuple(2**k for k in range(1, 16))
_TRIAL_WORK = 120_000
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
    moods = (Mood.FLAT, Mood.SPIKY) if hunt.sampler.reals else (Mood.GENERIC,)
    groups = dict.fromkeys((*((name,) for name in names[:_MOST_GROWN]), tuple(names)) if names else ())
    for mood, grown in product(moods, groups):
        ratios: list[float] = []
        for size in _DOUBLINGS:
            sizes = dict.fromkeys(names, 2) | dict.fromkeys(grown, size)
            finding = hunt.trial(mood, sizes, work=_TRIAL_WORK, again=True)
            if finding is None or finding.instance.whole_numbers != sizes:
                break
            ratios.append(_ratio(claim, finding))
            if not _closes_in(ratios[-_FEWEST_RATIOS:]):
                ratios = []
                break
        if len(ratios) >= _FEWEST_RATIOS:
            last = at(dict.fromkeys(grown, 2 ** len(ratios)))
            hunt.tally.suspect(f"the sides are still closing in{last}, so the claim may fail at a size out of reach")
            return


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
