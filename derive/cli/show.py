"""`derive show`: the catalogue."""

import json
import re

import click

from derive.cli.output import output_options, write, write_derivations
from derive.cli.startup import defer_unused_parts_of_numpy


def _sizes(ctx: click.Context, param: click.Parameter, settings: tuple[str, ...]) -> dict[str, int]:
    sizes = {}
    for setting in settings:
        found = re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,100})\s*", setting)
        if found is None:
            raise click.BadParameter(f"{setting!r} is not a name and a whole number, such as d=3.")
        sizes[found[1]] = int(found[2])
    return sizes


@click.command()
@click.argument("name", required=False)
@click.option("--set", "sizes", multiple=True, metavar="d=3", callback=_sizes, help="A size. May be repeated.")
@click.option("--all", "everything", is_flag=True, help="The whole catalogue, as one handout.")
@output_options
def show(name: str | None, sizes: dict[str, int], everything: bool, output_format: str, output: str | None) -> None:
    """Show a derivation from the catalogue, or list the catalogue."""
    if name is not None and everything:
        raise click.UsageError("Give a name or --all, not both.")
    if name is None and sizes:
        raise click.UsageError("--set needs the name of a derivation.")
    if name is None and output_format == "numpy":
        raise click.UsageError("--format numpy needs the name of a derivation.")
    from derive.derivations.catalogue import TITLES, derivation

    if name is not None or everything:
        defer_unused_parts_of_numpy()
        names = list(TITLES) if name is None else [name]
        write_derivations([derivation(each, **sizes) for each in names], output_format, output)
    elif output_format == "json":
        write("".join(json.dumps({"name": each, "title": title}) + "\n" for each, title in TITLES.items()), output)
    elif output_format == "text":
        column = max(map(len, TITLES)) + 2
        write("".join(f"{each:<{column}}{title}\n" for each, title in TITLES.items()), output)
    else:
        raise click.UsageError(f"--format {output_format} needs the name of a derivation, or --all.")
