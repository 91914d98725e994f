"""Running a function on instances, and deciding which differences rounding cannot explain."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import countOf
from typing import Any, Literal

import numpy as np

from derive.checking.sampling import Instance
from derive.expr import Givens
from derive.testing.parameters import Outcome, Subject
from derive.testing.references import ExactFormula, Reference, arguments_at
from numeric.exact import NoValue

_HOPELESS = 1e-2
"""Where the tolerance is this share of the result, correct code may do anything, such as find a matrix singular."""
_DECISIVE = 5e-4
_GROSS = 1e-2
_UNDERFLOW = 1e-30
_JUMP = 1e11
"""A condition number above this is a discontinuity: of a rank, a pseudoinverse, a sign."""

type Judgement = Literal["right", "wrong", "wrong at a jump", "excused"]


@dataclass(frozen=True, eq=False)
class Trial:
    instance: Instance
    arguments: dict[str, Any]
    expected: np.ndarray
    outcome: Outcome

    @property
    def scale(self) -> float:
        return float(np.abs(self.expected).max())

    @property
    def has_wrong_shape(self) -> bool:
        return self.outcome.value is not None and self.outcome.value.shape != self.expected.shape

    @property
    def error(self) -> float:
        """Infinite unless the result is finite and of the right shape."""
        value = self.outcome.value
        if value is None or self.has_wrong_shape or not np.isfinite(value).all():
            return math.inf
        return float(np.abs(value - self.expected).max())


def run(subject: Subject, reference: Reference, instances: Iterable[Instance], givens: Givens) -> Iterator[Trial]:
    """A trial for each instance at which the reference is defined."""
    for instance in instances:
        try:
            arguments = arguments_at(subject, instance, givens)
        except NoValue:
            continue
        if (expected := reference.value(instance)) is not None:
            yield Trial(instance, arguments, expected, subject.call(arguments))


def epsilon_of(trials: list[Trial]) -> float:
    """The precision in which results were computed. Fractions that all fit in 32 bits were computed in 32 bits."""
    arrays = [trial.outcome.value for trial in trials if trial.outcome.value is not None]
    with np.errstate(all="ignore"):
        is_single = all(np.array_equal(array, array.astype(np.float32), equal_nan=True) for array in arrays)
        is_whole = not any((array % 1).any() for array in arrays)
    types = [np.float32 if is_single and not is_whole else np.float64, *(array.dtype for array in arrays)]
    types += [trial.expected.dtype for trial in trials]
    return max(float(np.finfo(dtype).eps) for dtype in types)


@dataclass(frozen=True)
class Judge:
    """A third of the digits are a margin for algorithms that round differently from the formula as written."""

    reference: Reference
    epsilon: float
    rtol: float = 0.0
    judged: dict[Trial, Judgement] = field(default_factory=dict)

    @property
    def unit(self) -> float:
        """The relative error that is allowed on a perfectly conditioned instance."""
        return float(self.epsilon ** (2 / 3))

    def judge(self, trial: Trial) -> Judgement:
        if trial not in self.judged:
            self.judged[trial] = self._judge(trial)
        return self.judged[trial]

    def _judge(self, trial: Trial) -> Judgement:
        if trial.outcome.certain or trial.has_wrong_shape:
            return "wrong"
        if trial.error <= (self.unit + self.rtol) * trial.scale + _UNDERFLOW:
            return "right"
        sensitivity = self.reference.sensitivity(trial.instance)
        # The inputs are of modest size, so that is what a result of 0 has cancelled from.
        scale = trial.scale or 1.0
        if _is_jump(sensitivity, scale):
            return "right" if trial.error <= (math.sqrt(self.epsilon) + self.rtol) * scale else "wrong at a jump"
        if not self.unit * sensitivity <= _HOPELESS * scale:
            return "excused"
        # An iterative method bounds its residual, so its error too grows with the condition number.
        tolerance = self.unit * max(sensitivity, scale) + self.rtol * max(sensitivity / 10, scale)
        return "wrong" if trial.error > tolerance else "right" if tolerance < _DECISIVE * scale else "excused"

    def failures(self) -> list[Trial]:
        """At a jump, rounding decides the side, so correct code is wrong there now and then, but not as a rule."""
        judged: dict[Judgement, list[Trial]] = defaultdict(list)
        for trial, judgement in self.judged.items():
            judged[judgement].append(trial)
        jumps = judged["wrong at a jump"]
        if len(jumps) < 2:
            return judged["wrong"]
        survived = [t for t in judged["right"] if t.scale and _is_jump(self.reference.sensitivity(t.instance), t.scale)]
        return judged["wrong"] + (jumps if len(jumps) > len(survived) else [])

    @property
    def can_judge_extremes(self) -> bool:
        """Single precision, an iterative method and a second function may each lose all their digits there."""
        return self.epsilon <= sys.float_info.epsilon and not self.rtol and isinstance(self.reference, ExactFormula)

    def is_grossly_wrong(self, trial: Trial) -> bool:
        """At extreme inputs correct code may overflow, or lose digits in steps that the formula does not have."""
        return 0 < _GROSS * trial.scale < trial.error < math.inf and self.judge(trial) == "wrong"

    @property
    def decisive_trials(self) -> int:
        """How many would have shown a small error."""
        return countOf(self.judged.values(), "right")


def _is_jump(sensitivity: float, scale: float) -> bool:
    return sensitivity > _JUMP * max(scale, 1.0)
