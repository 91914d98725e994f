"""`derive grade`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from derive.cli.files import write_atomically
from derive.cli.messages import UNDECIDED, UNUSABLE, WRONG, paint, tell
from derive.cli.options import format_option
from derive.cli.parallel import map_in_order
from derive.processes import preload

if TYPE_CHECKING:
    from derive.homework import Assignment, Audit
    from derive.homework.classroom import Marked, Overrides, Results

_EXIT_STATUSES = {
    **dict.fromkeys(("correct", "ok"), 0),
    **dict.fromkeys(("incorrect", "wrong"), WRONG),
    **dict.fromkeys(("review", "undecided"), UNDECIDED),
    "unreadable": UNUSABLE,
}
_BYTES_OF_A_LARGE_CLASS = 50_000
_SPREADSHEETS = ("gradebook.csv", "marks.csv")
_PATH = click.Path(path_type=Path)


@click.command(short_help="Mark homework: one answer, or a whole class.")
@click.argument("assignment_file", metavar="ASSIGNMENT.toml", type=_PATH)
@click.argument("responses_file", metavar="[RESPONSES]", type=_PATH, required=False)
@format_option("text", "json")
@click.option("--out", type=_PATH, metavar="DIR", help="Write the gradebook, the report and the feedback here.")
@click.option("--question", metavar="ID", help="With --answer: mark one answer to this question.")
@click.option("--answer", metavar="TEXT", help="The answer, in single quotes.")
@click.option(
    "--attempt",
    type=click.Choice(("latest", "first", "best", "last-row")),
    default="latest",
    show_default=True,
    help="Which of a student's attempts counts.",
)
@click.option("--student-column", metavar="HEADER", help="The column that tells students apart.")
@click.option("--overrides", type=_PATH, metavar="FILE", help="Your own marks.  [default: ASSIGNMENT.overrides.toml]")
@click.option("--gradescope", type=_PATH, metavar="FILE.zip", help="Build a Gradescope autograder.")
@click.pass_context
def grade(
    ctx: click.Context,
    assignment_file: Path,
    responses_file: Path | None,
    output_format: str,
    out: Path | None,
    question: str | None,
    answer: str | None,
    attempt: Any,
    student_column: str | None,
    overrides: Path | None,
    gradescope: Path | None,
) -> None:
    """Mark the answers in RESPONSES (CSV, TSV, xlsx or JSON Lines). Without them, check the assignment's own keys.

    \b
      derive grade hw1.toml
      derive grade hw1.toml --question q1 --answer '2 X^T (Xw - y)'
      derive grade hw1.toml responses.csv --out marked

    One answer exits with 0 if correct, 1 if incorrect and 3 if it needs review. Unusable input exits with 2.
    """
    if (question is None) != (answer is None):
        raise click.UsageError("--question and --answer go together.")
    if sum(choice is not None for choice in (responses_file, question, gradescope)) > 1:
        raise click.UsageError("Give only one of RESPONSES, --question and --gradescope.")
    if out and not responses_file:
        raise click.UsageError("--out needs a file of RESPONSES.")
    if out and responses_file and responses_file.resolve() in [(out / name).resolve() for name in _SPREADSHEETS]:
        raise click.UsageError(f"--out would overwrite {responses_file}; rename it, or choose another folder.")
    if responses_file and responses_file.is_file() and responses_file.stat().st_size > _BYTES_OF_A_LARGE_CLASS:
        # The workers' imports then run beside this process's own, and beside the check of the keys.
        preload("derive.homework.classroom")
    from derive.homework import audit, classroom, load_assignment

    assignment = load_assignment(assignment_file)
    beside = classroom.overrides_beside(assignment_file)
    overrides = overrides or (beside if beside.exists() else None)
    if question is None:
        audits = [audit(each) for each in assignment.questions]
        if not (responses_file or gradescope):
            ctx.exit(_show_audits(audits, output_format))
        _require_sound_keys(ctx, audits)
    own = classroom.load_overrides(overrides, assignment) if overrides else classroom.Overrides()
    if question is not None and answer is not None:
        ctx.exit(_mark_one(assignment, question, answer, own, output_format))
    if gradescope:
        from derive.homework.gradescope.bundle import autograder

        write_atomically(gradescope, autograder(assignment_file, overrides))
        click.echo(f"Wrote {gradescope}. Upload it as the autograder of a programming assignment.")
    if responses_file:
        from derive.homework.responses import read_responses

        responses = read_responses(responses_file, assignment, student_column=student_column)
        marked = classroom.mark_all(assignment, responses, own, lambda f, xs: map_in_order(f, xs, len(xs), "Marking"))
        _report_rows(ctx, marked, own, output_format)
        if output_format == "json" and not out:
            tell(*responses.notes)
        else:
            results = classroom.collect(assignment, responses, marked, own, attempt)
            _report_class(results, out, overrides or beside, output_format)


def _worst(audits: list[Audit]) -> int:
    return max((_EXIT_STATUSES[each.status] for each in audits), key=(0, UNDECIDED, WRONG, UNUSABLE).index)


def _show_audits(audits: list[Audit], output_format: str) -> int:
    from derive.homework.outputs import terminal

    rows = (
        json.dumps({"question": each.question.id, "status": each.status, "message": each.message}) for each in audits
    )
    click.echo("\n".join(rows if output_format == "json" else terminal.audits(audits, paint)))
    return _worst(audits)


def _require_sound_keys(ctx: click.Context, audits: list[Audit]) -> None:
    tell(*(each.message for each in audits if each.status != "ok"))
    if _worst(audits) in (WRONG, UNUSABLE):
        ctx.exit(UNUSABLE)


def _mark_one(assignment: Assignment, id: str, answer: str, overrides: Overrides, output_format: str) -> int:
    from derive.homework import mark
    from derive.homework.outputs import terminal

    question = assignment.question(id)
    found = overrides.final(question.id, mark(question, answer))
    if output_format == "json":
        click.echo(json.dumps({"student": None, "question": question.id, **found.to_json()}))
    else:
        click.echo("\n".join(terminal.one_mark(question, found, paint)))
    return _EXIT_STATUSES[found.outcome]


def _report_rows(ctx: click.Context, marked: list[Marked], overrides: Overrides, output_format: str) -> None:
    """A row that could not be used stops the run here, since a gradebook without it would be wrong."""
    groups = {(row.question, mark.group) for row, mark in marked}
    tell(*overrides.warnings({row.student for row, _ in marked}, groups))
    for row, mark in marked if output_format == "json" else ():
        student = {"student": row.student.id or None, "name": row.student.name or None}
        print(json.dumps({**student, "question": row.question or None, **mark.to_json(), "line": row.line}))
    if faults := list(dict.fromkeys(row.fault for row, _ in marked if row.fault)):
        tell(*faults[:20], f"Rows that cannot be used: {len(faults):,}. No file was written; mend or delete them.")
        ctx.exit(UNUSABLE)


def _report_class(results: Results, out: Path | None, overrides: Path, output_format: str) -> None:
    from derive.homework import classroom, outputs
    from derive.homework.outputs import terminal

    tallies = classroom.tallies(results)
    if out:
        (out / "feedback").mkdir(parents=True, exist_ok=True)
        for name, text in outputs.files(results, tallies, overrides):
            write_atomically(out / name, text)
    if output_format == "json":
        tell(*results.notes)
        return
    click.echo("\n".join(terminal.summary(results, tallies, paint)))
    if any(tally.waiting for tally in tallies):
        click.echo(f"Their students' totals stay blank until you mark them in {overrides}.")
    written = f"Wrote gradebook.csv, marks.csv, report.html and feedback/ in {out}."
    click.echo(written if out else "Add --out DIR for the gradebook, the report and each student's feedback.")
