"""The teacher's own marks. They live in a file that derive only ever reads."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from derive.expr import Unreadable
from derive.homework.assignment import Assignment, Question
from derive.homework.marking import UNANSWERED, Mark, mark
from derive.homework.marking.marks import CORRECT
from derive.homework.responses import Student, spelt
from derive.reading.tables import Table


class Override(NamedTuple):
    question: Question
    points: float
    feedback: str
    place: str

    def applied_to(self, found: Mark) -> Mark:
        is_full = self.points == self.question.points
        return replace(
            found,
            outcome="correct" if is_full else "incorrect",
            slip=None if is_full else found.slip,
            points=self.points,
            feedback=self.feedback or "Marked by the teacher.",
            is_overridden=True,
        )


@dataclass
class Overrides:
    """Both tables are by question id first."""

    of_groups: dict[tuple[str, str], Override] = field(default_factory=dict)
    of_students: dict[tuple[str, str], Override] = field(default_factory=dict)

    def final(self, question: str, found: Mark, student: Student | None = None) -> Mark:
        """A student's own override comes before that of their answer's group."""
        own = self._own(question, student) if student and self.of_students else None
        override = own or self.of_groups.get((question, found.group))
        return override.applied_to(found) if override else found

    def _own(self, question: str, student: Student) -> Override | None:
        return next(filter(None, (self.of_students.get((question, name)) for name in _names(student))), None)

    def warnings(self, students: Iterable[Student], groups: set[tuple[str, str]]) -> list[str]:
        """For overrides that match nothing, or too much. It raises `Unreadable` if a name fits two students."""
        owners: dict[str, set[str]] = {}
        for student in students:
            for name in _names(student):
                owners.setdefault(name, set()).add(student.id)
        idle = (each for key, each in self.of_groups.items() if key not in groups and key[1] != UNANSWERED.group)
        warnings = [f"{override.place}: nobody gave this answer" for override in idle]
        # An answer that was in review when its override was written may count as correct by now.
        for (_, group), override in self.of_groups.items():
            if group == CORRECT.group and override.points < override.question.points:
                warnings.append(f"{override.place}: this answer is correct, so every correct answer loses points")
        for (_, name), override in self.of_students.items():
            if len(ids := sorted(owners.get(name, ()))) > 1:
                raise Unreadable(f"{override.place}: this could be student {' or '.join(ids)}; write one of those")
            warnings += [f"{override.place}: there is no such student"] * (not ids)
        return warnings


def _names(student: Student) -> list[str]:
    return [name.casefold() for name in (student.id, *student.aliases, student.name) if name]


def overrides_beside(assignment: Path) -> Path:
    return assignment.with_suffix(".overrides.toml")


def load_overrides(path: str | Path, assignment: Assignment) -> Overrides:
    top = Table.read(Path(path))
    top.allow(("override",))
    overrides = Overrides()
    for table in top.tables("override"):
        table.allow(("question", "answer", "student", "points", "feedback"), required=("question", "points"))
        if ("answer" in table.values) == ("student" in table.values):
            raise table.fault("", 'give either "answer", for all who gave one like it, or "student"')
        id = table.text("question")
        try:
            question = assignment.question(id)
        except Unreadable as error:
            raise table.fault("question", str(error)) from None
        override = Override(
            question, table.number("points", most=question.points), table.text("feedback"), table.place()
        )
        if "student" in table.values:
            known, subject = overrides.of_students, spelt(table.text("student")).casefold()
        else:
            known, subject = overrides.of_groups, mark(question, table.text("answer")).group
        earlier = known.setdefault((question.id, subject), override)
        if (earlier.points, earlier.feedback) != (override.points, override.feedback):
            raise table.fault("", f"this conflicts with {earlier.place}, which is for the same student or group")
    return overrides
