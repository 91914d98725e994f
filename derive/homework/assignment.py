"""An assignment, and its file."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from derive.expr import Unreadable
from derive.reading.tables import Table, nearest

type Kind = Literal["expression", "equation", "feature-map", "derivation"]
type Slip = Literal["sign", "factor", "transpose", "order", "missing-term", "shape", "restated", "other"]
SLIPS: tuple[Slip, ...] = get_args(Slip.__value__)

_KEYS = ("id", "prompt", "given", "answer", "kind", "points", "problem", "forbid", "credit", "hint", "column")
_KEYS_OF_KIND: dict[str, tuple[str, ...]] = {
    "expression": ("unknown", "tolerance"),
    "equation": ("unknown",),
    "feature-map": ("variables",),
    "derivation": ("unknown", "steps"),
}


class Tolerance(NamedTuple):
    amount: Fraction
    is_relative: bool


@dataclass(frozen=True)
class Question:
    """Only `id`, `prompt`, `given`, `kind` and `points` are fit to show to a student before they answer."""

    id: str
    answer: str
    prompt: str = ""
    given: tuple[str, ...] = ()
    """The assignment's givens, and then the question's own."""
    kind: Kind = "expression"
    points: float = 1
    problem: str = ""
    unknown: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    tolerance: Tolerance | None = None
    steps: int = 1
    credit: tuple[tuple[str, float], ...] = ()
    """The share of the points that each slip earns."""
    hint: str = ""
    column: str = ""
    place: str = field(default="", compare=False)
    """The file and the line of its key."""


@dataclass(frozen=True)
class Assignment:
    title: str
    questions: tuple[Question, ...]
    canvas_column: str = ""

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 6)

    def question(self, id: str) -> Question:
        """Case and surrounding spaces do not matter."""
        for question in self.questions:
            if question.id.casefold() == id.strip().casefold():
                return question
        ids = ", ".join(question.id for question in self.questions)
        raise Unreadable(f"there is no question {id[:40]!r}; the assignment has {ids}")


def load_assignment(path: str | Path) -> Assignment:
    """The file as it is written. Its formulas are read when an answer is marked, or by `audit`."""
    top = Table.read(Path(path))
    top.allow(("title", "given", "credit", "canvas_column", "question"))
    given, credit = top.texts("given"), _credit(top)
    questions: dict[str, Question] = {}
    for table in top.tables("question"):
        question = _question(table, given, credit)
        if questions.setdefault(question.id.casefold(), question) is not question:
            raise table.fault("id", f'an earlier question has the id "{question.id}" too')
    if not questions:
        raise top.fault("", "there is no question; begin each with [[question]]")
    return Assignment(top.text("title", Path(path).stem), tuple(questions.values()), top.text("canvas_column"))


def _question(table: Table, given: tuple[str, ...], credit: dict[str, float]) -> Question:
    kind = table.text("kind", "expression")
    if kind not in _KEYS_OF_KIND:
        raise table.fault("kind", f'unknown kind "{kind}"; {nearest(kind, _KEYS_OF_KIND)}')
    for key in table.values:
        kinds = [other for other, keys in _KEYS_OF_KIND.items() if key in keys]
        if kinds and kind not in kinds:
            raise table.fault(key, f'"{key}" is for the kind {" or ".join(kinds)}, not {kind}')
    table.allow((*_KEYS, *_KEYS_OF_KIND[kind]), required=("id", "answer"))
    if not table.text("id"):
        raise table.fault("id", "the id is empty")
    if kind == "feature-map" and len(table.texts("variables")) != 2:
        raise table.fault("kind", "name the kernel's two arguments, as in variables = ['x', 'z']")
    return Question(
        id=table.text("id"),
        answer=table.text("answer"),
        prompt=table.text("prompt"),
        given=(*given, *table.texts("given")),
        kind=kind,  # type: ignore[arg-type]
        points=table.number("points", 1),
        problem=table.text("problem"),
        unknown=table.texts("unknown"),
        variables=table.texts("variables"),
        forbid=table.texts("forbid"),
        tolerance=_tolerance(table),
        steps=int(table.number("steps", 1)),
        credit=tuple((credit | _credit(table)).items()),
        hint=table.text("hint"),
        column=table.text("column"),
        place=table.place("answer"),
    )


def _credit(table: Table) -> dict[str, float]:
    shares = table.table("credit")
    shares.allow(SLIPS)
    return {slip: shares.number(slip, most=1) for slip in shares.values}


def _tolerance(table: Table) -> Tolerance | None:
    if "tolerance" not in table.values:
        return None
    text = table.text("tolerance")
    try:
        amount = Fraction(repr(float(text.removesuffix("%"))))
    except ValueError:
        amount = Fraction(-1)
    if amount < 0:
        raise table.fault("tolerance", 'a tolerance is a number such as 0.005, or a percentage such as "1%"')
    return Tolerance(amount / 100, True) if text.endswith("%") else Tolerance(amount, False)
