"""`derive check`."""

import json
from functools import partial
from pathlib import Path

import click

from derive.cli.messages import paint, tell
from derive.cli.options import FormulaCommand, format_option, given_option


@click.command(cls=FormulaCommand, short_help="Prove or refute a formula.")
@click.argument("claim", required=False)
@given_option
@format_option("text", "json")
@click.option("--seed", type=int, default=0, help="Seed of the search for a counterexample.")
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE.jsonl",
    help='Check rows {"id", "given", "claim"} and print a JSON line for each, in order. -g adds to every row.',
)
@click.pass_context
def check(
    ctx: click.Context, claim: str | None, given: tuple[str, ...], output_format: str, seed: int, batch: Path | None
) -> None:
    """Prove or refute CLAIM, for all sizes and all values that meet the givens.

    \b
      derive check '(AB)^T = B^T A^T'
      derive check 'X^T X + \\lambda I \\succ 0' -g 'X: n x d' -g '\\lambda > 0'

    Exits with 0 if proved or tested, 1 if refuted or ill-formed, 2 if unreadable and 3 if undecided.
    """
    if (claim is None) == (batch is None):
        raise click.UsageError("Give one CLAIM in single quotes, or --batch FILE.jsonl.")
    if batch is not None:
        ctx.exit(_check_batch(batch, given, seed))

    from derive import checking
    from derive.checking.report import as_text

    verdict = checking.check(claim, given, seed=seed)
    click.echo(json.dumps(verdict.to_json(mends=True)) if output_format == "json" else as_text(verdict, paint))
    ctx.exit(verdict.exit_status)


def _check_batch(path: Path, given: tuple[str, ...], seed: int) -> int:
    from derive.cli.batch import check_row, numbered_lines
    from derive.cli.parallel import map_in_order

    lines = numbered_lines(path)
    highest = 0
    for status, line, complaint in map_in_order(partial(check_row, path, given, seed), lines, len(lines), "Checking"):
        if complaint:
            tell(complaint)
        click.echo(line)
        highest = max(highest, status)
    return highest
