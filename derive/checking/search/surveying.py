"""A few samples of a claim. They tell which of many claims are worth a verdict, at a small part of its cost."""

from functools import lru_cache
from typing import Literal

from derive.checking.sampling import Mood
from derive.checking.search import schedule
from derive.checking.search.goals import Goal, goals
from derive.checking.search.hunt import Hunt, Refuted
from derive.expr import Claim, Givens
from numeric.exact import PRECISIONS, precision

type Sampled = Literal["fails", "no value", "holds"]

_WORK = 20_000
"""For all samples of one claim together."""


@lru_cache(maxsize=1024)
def sampled(claim: Claim, givens: Givens, passes: int) -> Sampled:
    """Whether the claim holds in up to `passes` generic samples. It is no verdict, only a reason to seek one."""
    found = {_sampled(goal, passes) for goal in goals(claim, givens)}
    return "fails" if "fails" in found else "no value" if "no value" in found else "holds"


def _sampled(goal: Goal, passes: int) -> Sampled:
    hunt = Hunt(goal, 0)
    letters = hunt.sampler.letters
    # An inverse such as (XᵀX)⁻¹ exists only for some sizes, and a logarithm only for some signs.
    orders = [schedule.descending(letters), schedule.ascending(letters)]
    tall = [dict.fromkeys(letters, 2) | {letter: 2 * len(letters)} for letter in letters if letters[2:]]
    trials = [
        *((mood, sizes) for mood in (Mood.GENERIC, Mood.POSITIVE) for sizes in orders),
        *((Mood.GENERIC, sizes) for sizes in (*tall, dict.fromkeys(letters, 3))),
        *((Mood.FRACTIONS, sizes) for sizes in orders * 2),
    ]
    with precision(PRECISIONS[0]):
        for mood, sizes in trials:
            try:
                hunt.trial(mood, sizes, work=_WORK)
            except Refuted:
                return "fails"
            if hunt.tally.passed >= passes or hunt.work > _WORK:
                break
    return "holds" if hunt.tally.passed else "no value"
