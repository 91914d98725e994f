"""How the commands that make a derivation write it out."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from derive.cli.files import write_atomically
from derive.cli.messages import WRONG, paint, tell
from derive.cli.options import format_option

if TYPE_CHECKING:
    from derive.derivations import Derivation


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """`--format` and `-o`, passed as `output_format` and `output`."""
    to_file = click.option("-o", "--output", metavar="FILE", help="Write to this file. LaTeX is then a whole document.")
    return format_option("text", "latex", "markdown", "html", "numpy", "json")(to_file(command))


def derivation_output(command: Callable[..., Derivation]) -> Callable[..., None]:
    """Give a command the output options, and write the derivation that it returns."""

    @wraps(command)
    def run(*args: Any, output_format: str, output: str | None, **kwargs: Any) -> None:
        write_derivations([command(*args, **kwargs)], output_format, output)

    return output_options(run)


def write_derivations(derivations: Sequence[Derivation], output_format: str, output: str | None) -> None:
    """The exit status says whether every step and every cross-check held."""
    from derive.derivations.formats import render, text

    if output_format == "numpy":
        (derivation,) = derivations
        content = derivation.to_numpy()
    elif output_format == "text" and output is None:
        content = text.document(derivations, paint)
    else:
        content = render(derivations, output_format, standalone=output is not None)
    write(content, output)
    failures = [f"{derivation.name}: {failure}" for derivation in derivations for failure in derivation.failures()]
    if failures:
        tell(*failures)
        sys.exit(WRONG)


def write(content: str, output: str | None) -> None:
    if output is None:
        click.echo(content, nl=False)
    else:
        write_atomically(output, content)
