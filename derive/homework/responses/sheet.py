"""Responses in a sheet: long, with a row for each answer, or wide, with a column for each question."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from derive.expr import Unreadable
from derive.homework.assignment import Assignment
from derive.homework.responses.cells import Row, Sheet, sheets_in
from derive.homework.responses.columns import Columns, columns_of
from derive.homework.responses.model import Response, Responses, Student, spelt
from derive.reading.tables import nearest

ROWS_ABOVE_HEADER = 20

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_IDENTIFIERS = ("chosen", "student", "id", "sis", "email", "login")
"""The roles that tell students apart, the best first."""


def read_sheet(path: Path, assignment: Assignment, student_column: str | None) -> Responses:
    sheet, header, columns = _sheet_with_answers(path, assignment)
    _require_every_question(f"{path}:{header.line}", assignment, columns)
    if student_column is not None:
        if student_column not in header.cells:
            choices = nearest(student_column, [title for title in header.cells if title])
            raise Unreadable(f'{path}:{header.line}: there is no column "{student_column}"; {choices}')
        columns.roles["chosen"] = header.cells.index(student_column)
    rows = [row for row in sheet.rows if row.cells != header.cells]
    identifier = _identifier(columns, rows)
    responses = [each for row in rows for each in _responses(path, assignment, columns, identifier, row)]
    notes = [f'The answers are in the worksheet "{sheet.name}".'] * bool(sheet.name)
    notes += [f"The header is on line {header.line}; what is above it is not used."] * (header.line > 1)
    notes += _notes(assignment, columns, identifier)
    if identifier and (lines := [str(row.line) for row in rows if not _cell(columns, row, identifier)]):
        listed = ", ".join(lines[:10]) + ", …" * bool(lines[10:])
        notes.append(
            f"{columns.quoted(columns.roles[identifier])} is empty on these lines, which may be no students: {listed}."
        )
    return Responses(path, responses, not columns.is_long, notes)


def _sheet_with_answers(path: Path, assignment: Assignment) -> tuple[Sheet, Row, Columns]:
    found: list[tuple[Sheet, Row, Columns]] = []
    faults: list[Unreadable] = []
    for sheet in sheets_in(path):
        try:
            found += [(sheet, *header)] if (header := _header(path, sheet, assignment)) else []
        except Unreadable as fault:
            faults.append(fault)
    if len(named := [f'"{sheet.name}"' for sheet, _, _ in found if sheet.name]) > 1:
        raise Unreadable(f"{path}: the worksheets {' and '.join(named)} each hold answers; keep one of them")
    # Cut at the wrong delimiter, a header is one long cell, and that may begin with an id.
    found = [each for each in found if not faults or len(each[1].cells) > 1]
    if found:
        return max(found, key=lambda each: len(each[2].answers) + len(each[2].roles))
    if faults:
        raise faults[0]
    raise Unreadable(
        f"{path}:1: no header row was found. It needs the columns question and answer, or a column for each question "
        f"that is headed by its id ({assignment.questions[0].id}, …), its prompt or its column key"
    )


def _header(path: Path, sheet: Sheet, assignment: Assignment) -> tuple[Row, Columns] | None:
    """The first row that names columns of answers. A title above it is passed over."""
    for row in islice(sheet.rows, ROWS_ABOVE_HEADER):
        try:
            columns = columns_of(row.cells, assignment)
        except Unreadable as error:
            raise Unreadable(f"{path}:{row.line}: {error}") from None
        if "question" in columns.roles and not columns.is_long and not columns.answers and row.cells[1:]:
            raise Unreadable(f'{path}:{row.line}: there is a column "question", but none that is headed "answer"')
        is_title = sum(map(bool, row.cells)) == 1 and " " in "".join(row.cells)
        if columns.is_long or ((columns.answers or columns.platform) and not is_title):
            return row, columns
    return None


def _require_every_question(place: str, assignment: Assignment, columns: Columns) -> None:
    """A question with no column stops the run if a column is left that could be its own. If not, it goes to review."""
    missing = [question for question in assignment.questions if question.id not in columns.answers]
    if columns.is_long or not missing:
        return
    if columns.unknown or not columns.answers or any(question.column for question in missing):
        ids, left = ", ".join(q.id for q in missing), ", ".join(map(columns.quoted, columns.unknown[:12]))
        raise Unreadable(
            f"{place}: no column was found for {ids}{f', and these match no question: {left}' * bool(left)}. "
            "Give each such question its header, as in column = 'Problem A', or remove the columns that hold no answers"
        )


def _cell(columns: Columns, row: Row, role: str) -> str:
    cell = _at(row, columns.roles[role]) if role in columns.roles else ""
    return "" if role == "email" and cell == "anonymous" else cell if role == "answer" else spelt(cell)


def _at(row: Row, place: int) -> str:
    """A lone dash is how Moodle writes that there is nothing."""
    cell = row.cells[place] if place < len(row.cells) else ""
    return "" if cell == "-" else cell


def _identifier(columns: Columns, rows: list[Row]) -> str | None:
    """The best role that every row fills in. An "id" that differs for one address counts rows, and not people."""
    counts = {role: sum(bool(_cell(columns, row, role)) for row in rows) for role in _IDENTIFIERS}
    if counts["chosen"]:
        return "chosen"
    people = {_cell(columns, row, "email").lower() or _name(columns, row) for row in rows}
    is_serial = len({_cell(columns, row, "id") for row in rows}) == len(rows) > len(people)
    if is_serial and (counts["email"] or columns.is_long) and columns.platform != "Canvas":
        counts["id"] = 0
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _name(columns: Columns, row: Row) -> str:
    return _cell(columns, row, "name") or f"{_cell(columns, row, 'first')} {_cell(columns, row, 'last')}".strip()


def _student(columns: Columns, identifier: str | None, row: Row) -> Student:
    known = {role: _cell(columns, row, role) for role in _IDENTIFIERS}
    known["email"] = known["email"].lower()
    aliases = tuple(dict.fromkeys(filter(None, known.values())))
    name = _name(columns, row) or (known["student"] if identifier != "student" else "")
    canvas = (name, known["id"], known["sis"], "", _cell(columns, row, "section")) * (columns.platform == "Canvas")
    return Student(known.get(identifier or "") or next(iter(aliases), name), name, aliases, canvas)


def _responses(
    path: Path, assignment: Assignment, columns: Columns, identifier: str | None, row: Row
) -> Iterator[Response]:
    attempt, time = _cell(columns, row, "attempt"), _cell(columns, row, "time")
    blank = Response(_student(columns, identifier, row), "", "", row.line, attempt, time)
    named = max(place for place, title in enumerate(columns.header) if title)
    if any(row.cells[named + 1 :]):
        fault = "this row has more cells than the header; an answer that holds the delimiter needs double quotes"
        blank = blank._replace(fault=f"{path}:{row.line}: {fault}")
    if _ROUNDED.fullmatch(blank.student.id):
        fault = f"a spreadsheet has rounded this student's number to {blank.student.id}; export the file again"
        blank = blank._replace(fault=f"{path}:{row.line}: {fault}")
    if not columns.is_long:
        in_order = (question.id for question in assignment.questions if question.id in columns.answers)
        yield from (blank._replace(question=id, answer=_at(row, columns.answers[id])) for id in in_order)
        return
    response = blank._replace(question=_cell(columns, row, "question"), answer=_cell(columns, row, "answer"))
    try:
        yield response._replace(question=assignment.question(response.question).id)
    except Unreadable as error:
        yield response._replace(fault=f"{path}:{row.line}: {error}")


def _notes(assignment: Assignment, columns: Columns, identifier: str | None) -> Iterator[str]:
    roles = [identifier] if identifier else [role for role in ("name", "first", "last") if role in columns.roles]
    if roles:
        yield f"Students are told apart by {' and '.join(columns.quoted(columns.roles[role]) for role in roles)}."
    else:
        yield "No column names the students; choose one with --student-column."
    if columns.is_long:
        question, answer = (columns.quoted(columns.roles[role]) for role in ("question", "answer"))
        yield f"Each row is one answer, in {answer}, to the question in {question}."
        return
    if all(columns.header[place].casefold() == id.casefold() for id, place in columns.answers.items()):
        yield f"Columns matched by question id: {', '.join(columns.answers)}."
    else:
        for id in (question.id for question in assignment.questions if question.id in columns.answers):
            place = columns.answers[id]
            yield f"{id} is column {place + 1}, {columns.quoted(place)}, by {columns.reasons[id]}."
    if missing := [question.id for question in assignment.questions if question.id not in columns.answers]:
        yield f"No column holds {', '.join(missing)}, so everyone's answer waits for review."
    if ignored := [columns.quoted(place) for place in columns.unknown if place not in columns.roles.values()]:
        yield f"Not used: {', '.join(ignored)}."
