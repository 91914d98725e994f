"""A whole class: each distinct answer is marked once, and each student gets the attempt that counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from derive.homework.assignment import Assignment
from derive.homework.classroom.attempts import Chooser, Marked, Policy
from derive.homework.classroom.overrides import Overrides
from derive.homework.marking import UNANSWERED, Mark, mark
from derive.homework.marking.marks import review
from derive.homework.responses import Response, Responses, Student

ENOUGH_TO_DOUBT = 3
"""Answers to a question, none of them right."""

NO_COLUMN = review("no column of the sheet holds this question", UNANSWERED.group)
"""Its header may only be misspelt, so it is no blank. An override for blanks settles it."""

type _Item = tuple[str, str]
"""A question's id and an answer."""
type Mapper = Callable[[Callable[[_Item], Mark], Sequence[_Item]], Iterable[Mark]]


class Script(NamedTuple):
    """One student's work."""

    student: Student
    answers: dict[str, Marked]
    """For every question, by its id. One that the file lacks is a blank on line 0."""

    @property
    def points(self) -> float:
        return round(sum(mark.points or 0 for _, mark in self.answers.values()), 6)

    @property
    def is_anonymous(self) -> bool:
        """It is one row that names no student, so the questions that it lacks were not left blank."""
        return not any(row.student.id for row, _ in self.answers.values() if row.line)

    @property
    def waiting(self) -> int:
        """The answers that wait for review."""
        return sum(mark.points is None for _, mark in self.answers.values())


@dataclass(frozen=True)
class Results:
    assignment: Assignment
    marked: list[Marked]
    """Every response, in the file's order."""
    scripts: list[Script]
    """In the order of the students' ids."""
    notes: list[str]


def mark_all(assignment: Assignment, responses: Responses, overrides: Overrides, mapper: Mapper = map) -> list[Marked]:
    """`mapper` may spread the work over processes. A row with a fault goes to review."""
    distinct = sorted({(row.question, row.answer) for row in responses.rows if not row.fault})
    marks = dict(zip(distinct, mapper(partial(_mark_item, assignment), distinct), strict=True))

    def final(row: Response) -> Mark:
        if row.fault:
            return Mark("review", feedback=row.fault)
        return overrides.final(row.question, marks[row.question, row.answer], row.student)

    return [Marked(row, final(row)) for row in responses.rows]


def _mark_item(assignment: Assignment, item: _Item) -> Mark:
    return mark(assignment.question(item[0]), item[1])


def collect(
    assignment: Assignment, responses: Responses, marked: list[Marked], overrides: Overrides, policy: Policy = "latest"
) -> Results:
    """It raises `Unreadable` if it is not clear which attempt counts. Rows with no student stand each alone."""
    attempts: dict[tuple[str, str], dict[int, list[Marked]]] = {}
    for each in marked:
        row = each.response
        owner = row.student.id or f"line {row.line}"
        of_owner = attempts.setdefault((owner, "" if responses.is_wide else row.question), {})
        of_owner.setdefault(row.line, []).append(each)
    chooser = Chooser(responses, policy)
    counted: dict[str, dict[str, Marked]] = {}
    for (owner, _), rows in attempts.items():
        chosen = chooser.counted(list(rows.values()))
        counted.setdefault(owner, {}).update({each.response.question: each for each in chosen})
    absent = NO_COLUMN if responses.is_wide else UNANSWERED
    scripts = [_script(assignment, id, counted[id], overrides, absent) for id in sorted(counted, key=_in_order)]
    notes = list(responses.notes)
    if repeaters := {owner for (owner, _), rows in attempts.items() if len(rows) > 1}:
        notes.append(f"Students with several attempts: {len(repeaters):,}. The one that counts is {chooser.summary}.")
    if nameless := {each.response.line for each in marked if not each.response.student.id}:
        notes.append(f"Rows with no student: {len(nameless):,}. Each is listed under its line number.")
    if overridden := sum(mark.is_overridden for script in scripts for _, mark in script.answers.values()):
        notes.append(f"Marks that come from overrides: {overridden:,}.")
    if doubtful := [question.id for question in assignment.questions if _is_failed_by_all(question.id, scripts)]:
        notes.append(
            f"Nobody has {', '.join(doubtful)} right. Check the key, and that the answers are to this question."
        )
    return Results(assignment, marked, scripts, notes)


def _is_failed_by_all(question: str, scripts: list[Script]) -> bool:
    marks = [mark for script in scripts if (mark := script.answers[question].mark).group != UNANSWERED.group]
    return len(marks) >= ENOUGH_TO_DOUBT and all(mark.outcome != "correct" for mark in marks)


def _in_order(owner: str) -> tuple[str, int, str]:
    """Student 9 comes before student 10."""
    return owner.rstrip("0123456789").casefold(), len(owner), owner


def _script(assignment: Assignment, owner: str, given: dict[str, Marked], overrides: Overrides, absent: Mark) -> Script:
    """`absent` is the mark of a question that the student has no response to."""
    student = max(each.response.student for each in given.values())._replace(id=owner)

    def missing(id: str) -> Marked:
        return Marked(Response(student, id, "", 0), overrides.final(id, absent, student))

    return Script(student, {q.id: given.get(q.id) or missing(q.id) for q in assignment.questions})
