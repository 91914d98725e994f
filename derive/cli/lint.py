"""`derive lint`."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from derive.cli.messages import UNUSABLE, WRONG, paint, tell
from derive.cli.options import format_option, given_option

if TYPE_CHECKING:
    from derive.lint import Report

WORTH_A_POOL = 4
"""Documents."""


@click.command(short_help="Find wrong formulas in lecture notes.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--macros",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file that defines the documents' macros. May be repeated.",
)
@given_option
@format_option("text", "json", "github")
@click.option("-v", "--verbose", is_flag=True, help="Also list each verified link, and why each other was skipped.")
@click.pass_context
def lint(
    ctx: click.Context,
    paths: tuple[Path, ...],
    macros: tuple[Path, ...],
    given: tuple[str, ...],
    output_format: str,
    verbose: bool,
) -> None:
    """Check the formulas in Markdown, LaTeX and Jupyter files, or in folders of them.

    \b
      derive lint notes.md
      derive lint chapters/ --macros preamble.tex

    Settings come from [tool.derive.lint] in pyproject.toml. Exits with 1 if there is an alarm, and with 2 if a file
    could not be read.
    """
    from derive.cli.parallel import map_in_order
    from derive.lint.documents.files import documents_in, main_files
    from derive.lint.formats import summary
    from derive.lint.settings import settings_for
    from derive.reading import read_givens

    settings = settings_for(Path.cwd())
    given = (*settings.given, *given)
    read_givens(given)
    files = main_files([file for file in documents_in(paths) if not settings.excludes(file)])
    counts: Counter[str] = Counter()
    read: set[str] = set()
    task = partial(_report, (*settings.macros, *macros), given)
    # Nothing is shown until all is done, since it would run into the progress bar.
    reports = list(map_in_order(task, files, len(files), "Linting", pool_from=WORTH_A_POOL))
    for file, report in zip(files, reports, strict=True):
        if isinstance(report, str):
            tell(report)
            counts["unread"] += 1
            continue
        results = [r for r in report.results if r.path not in read and not settings.excludes(Path(r.path))]
        _show(report._replace(results=results), output_format, verbose)
        counts.update("alarm" if r.is_alarm else "verified" if r.is_verified else "skipped" for r in results)
        read |= {str(file), *(result.path for result in results)}
    line = summary(counts["verified"], counts["alarm"], counts["skipped"], len(read))
    hint = " (-v says why)" if counts["skipped"] and output_format == "text" and not verbose else ""
    click.echo(line + hint, err=output_format == "json")
    ctx.exit(UNUSABLE if counts["unread"] else WRONG if counts["alarm"] else 0)


def _report(macros: tuple[Path, ...], given: tuple[str, ...], path: Path) -> Report | str:
    """The report, or why there is none. One bad file does not end the run."""
    from derive import lint
    from derive.expr import DeriveError

    try:
        return lint.lint(path, macros=macros, given=given)
    except DeriveError as error:
        return str(error)
    except OSError as error:
        return f"{error.filename}: {error.strerror}"
    except RecursionError:
        return f"{path}: its groups are nested too deeply to be read"


def _show(report: Report, output_format: str, verbose: bool) -> None:
    from derive.lint.formats import as_annotation, as_text

    for problem in report.problems:
        if output_format == "github":
            click.echo(as_annotation(problem))
        else:
            tell(problem)
    for result in report.results:
        if output_format == "json":
            click.echo(json.dumps(result.to_json()))
        elif output_format == "github" and result.is_alarm:
            click.echo(as_annotation(result))
        elif result.is_alarm or verbose:
            click.echo(as_text(result, paint))
