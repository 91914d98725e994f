"""A function against its reference, from the first input to the text of the failure."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from derive.checking.sampling import Instance
from derive.expr import DeriveError, Givens
from derive.testing import slips
from derive.testing.cases import Cases
from derive.testing.parameters import Subject
from derive.testing.references import Reference
from derive.testing.report import describe_failure
from derive.testing.trials import Judge, Trial, epsilon_of, run

_FEWEST_DECISIVE_TRIALS = 3
_MOST_ENTRIES_TO_SIMPLIFY = 40
WORK, _TESTING_WORK, _SIDE_WORK = 1_500_000, 500_000, 150_000
"""In all; for the trials that decide; and for each further step: extreme values, more failures, a simpler one."""

type Diagnosis = Callable[[list[Trial], list[Trial]], str | None]
"""From the failures and all the trials, a likely slip."""


@dataclass(frozen=True)
class Comparison:
    subject: Subject
    reference: Reference
    target: str
    """The reference, for a reader."""
    cases: Cases
    givens: Givens
    diagnoses: tuple[Diagnosis, ...] = ()

    def failure(self, seed: int, rtol: float) -> str | None:
        if not 0 <= rtol < 1:
            raise DeriveError(f"rtol must be at least 0 and below 1, not {rtol}")
        random = Random(seed)
        trials = list(self._trials(self.cases.varied(random), _TESTING_WORK))
        judge = Judge(self.reference, epsilon_of(trials), rtol)
        unjudged = iter(trials)
        if "wrong" in map(judge.judge, unjudged):
            # The other trials now serve only the hints.
            for trial in self.cases.meter.within(_SIDE_WORK, unjudged):
                judge.judge(trial)
        if failures := judge.failures():
            hints = self._hints(failures, list(judge.judged))
            return self._described(self._simplest(failures, judge, random), hints)
        # With no work left, a difference may have been excused unexamined.
        if judge.decisive_trials < _FEWEST_DECISIVE_TRIALS or self.cases.meter.left <= 0:
            return (
                f"{self.subject.name} could not be tested against {self.target}: too few inputs were found that meet "
                "the givens, are small enough for exact arithmetic (write sizes as letters), and at which that is "
                "defined and well-conditioned"
            )
        if judge.can_judge_extremes:
            for trial in filter(judge.is_grossly_wrong, self._trials(self.cases.extreme(random), _SIDE_WORK)):
                return self._described(trial, [slips.AT_EXTREMES])
        return None

    def _trials(self, instances: Iterable[Instance | None], work: int) -> Iterator[Trial]:
        return run(self.subject, self.reference, filter(None, self.cases.meter.within(work, instances)), self.givens)

    def _described(self, trial: Trial, hints: Iterable[str]) -> str:
        return describe_failure(self.subject, self.target, trial, self.cases.letters, hints)

    def _hints(self, failures: list[Trial], trials: list[Trial]) -> Iterator[str]:
        """What the function computes instead, and when it does."""
        found = (diagnose(failures, trials) for diagnose in (slips.by_comparing, *self.diagnoses))
        yield from islice(filter(None, found), 1)
        yield from filter(None, [slips.by_circumstance(self.cases.letters, failures, trials)])

    def _simplest(self, failures: list[Trial], judge: Judge, random: Random) -> Trial:
        """The first failure among small whole numbers, or else the smallest that is known; then with 0s and 1s."""
        best = min(failures, key=lambda trial: (not trial.scale, sum(map(np.size, trial.arguments.values()))))
        kind = judge.judge(best)

        def first_failure(instances: Iterable[Instance | None]) -> Trial:
            return next(
                (trial for trial in self._trials(instances, _SIDE_WORK) if trial.scale and judge.judge(trial) == kind),
                best,
            )

        best = first_failure(self.cases.smaller_than(best.instance, random))
        sizes = {symbol: len(best.instance.values[symbol].entries()) for symbol in self.cases.sampler.reals}
        places = [(symbol, place) for symbol, size in sizes.items() for place in reversed(range(size))]
        for symbol, place in self.cases.meter.within(_SIDE_WORK, places * (len(places) <= _MOST_ENTRIES_TO_SIMPLIFY)):
            best = first_failure(self.cases.with_entry(best.instance, symbol, place, entry) for entry in (0, 1))
        return best
