"""What is said of one link."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from derive.lint.following.knowledge import Fact

type Status = Literal["proved", "tested", "refuted", "ill-formed", "skipped"]

VERIFIED: tuple[Status, ...] = ("proved", "tested")
ALARMS: tuple[Status, ...] = ("refuted", "ill-formed")


class Outcome(NamedTuple):
    status: Status
    message: str
    given: tuple[tuple[str, int], ...] = ()
    """The facts from the document that the result rests on, each with its line."""
    counterexample: str = ""
    mend: str = ""
    is_consequence: bool = False
    """Whether it holds only given an earlier equation or objective."""

    @property
    def is_alarm(self) -> bool:
        return self.status in ALARMS


def skipped(reason: str) -> Outcome:
    return Outcome("skipped", reason)


def cited(facts: Sequence[Fact]) -> tuple[tuple[str, int], ...]:
    return tuple((fact.text, fact.line) for fact in facts if fact.line or fact.is_pinned)
