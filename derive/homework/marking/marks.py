"""A mark, and the words that go with each slip. No word to a student is made from the key, apart from its shape."""

import re
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, Literal

from derive.homework.assignment import Slip

type Outcome = Literal["correct", "incorrect", "review"]

_FOR_REVIEW = "Needs a teacher's review: "
ADVICE: dict[Slip, str] = {
    "sign": "A sign is wrong. Check each minus sign, and the order of each subtraction.",
    "factor": "A scalar factor is missing or extra. Check the constants in front of each term.",
    "transpose": "A transpose is missing or misplaced. Write down the shape of each factor.",
    "order": "Something is in the wrong order. Check which part comes first.",
    "missing-term": "Part of the answer is missing. Check that everything in the question is accounted for.",
    "shape": "Write down the shape of each factor and each term.",
    "restated": "This restates the question. Work it out.",
    "other": "This is not equivalent to the expected answer. Check your working, and try it on a small example.",
}


@dataclass(frozen=True, slots=True)
class Mark:
    outcome: Outcome
    slip: Slip | None = None
    feedback: str = ""
    reading: str = ""
    """The answer as it was understood, in LaTeX. Empty if it was not."""
    group: str = ""
    """The same for equivalent answers to a question."""
    points: float | None = None
    """None while the answer waits for review."""
    is_overridden: bool = False

    @property
    def is_unanswered(self) -> bool:
        return self.group == "unanswered" and self.outcome != "review"

    @property
    def label(self) -> str:
        """The outcome or the slip, in a word."""
        return "unanswered" if self.is_unanswered else self.slip or self.outcome

    @property
    def reason(self) -> str:
        """The feedback, for a list that already says which answers need review."""
        reason = self.feedback.removeprefix(_FOR_REVIEW)
        # A symbol keeps its case.
        return reason[0].upper() + reason[1:] if re.match(r"(?:a [a-z]{4}|[a-z]{2,} (?!is not a))", reason) else reason

    def for_review(self, reason: str) -> Mark:
        """A mark that is put in doubt keeps only its reading."""
        return replace(review(reason), reading=self.reading)

    def to_json(self) -> dict[str, Any]:
        """All of it is fit to show to the student."""
        return {
            "outcome": self.outcome,
            "slip": self.slip,
            "points": self.points,
            "feedback": self.feedback,
            "reading": self.reading,
            "unanswered": self.is_unanswered,
            "overridden": self.is_overridden,
        }


CORRECT = Mark("correct", feedback="Correct.", group="correct")
UNANSWERED = Mark("incorrect", feedback="Unanswered.", group="unanswered", points=0)


def incorrect(slip: Slip, feedback: str = "", group: str = "") -> Mark:
    return Mark("incorrect", slip, feedback or ADVICE[slip], group=group)


def review(reason: str, group: str = "") -> Mark:
    return Mark("review", feedback=f"{_FOR_REVIEW}{reason}.", group=group)


def group_of(*parts: object) -> str:
    """A short name that is the same for the same parts, with entries rounded."""
    rounded = [[f"{entry:.11g}" for entry in part] if type(part) is tuple else str(part) for part in parts]
    return blake2b(ascii(rounded).encode(), digest_size=8).hexdigest()
