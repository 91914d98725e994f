"""The `derive` command. Each command is a module that imports the mathematics only when it runs."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any, NoReturn

import click

from derive.cli.messages import INTERRUPTED, PIPE_CLOSED, UNUSABLE, WRONG, tell
from derive.processes import collect_seldom

COMMANDS = {
    "check": "derive.cli.check:check",
    "show": "derive.cli.show:show",
    "gradient": "derive.cli.objectives:gradient",
    "hessian": "derive.cli.objectives:hessian",
    "minimize": "derive.cli.objectives:minimize",
    "grade": "derive.cli.grade:grade",
    "lint": "derive.cli.lint:lint",
    "serve": "derive.cli.serve:serve",
}
"""Each command's home, in the order of `--help`."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # The code page of a pipe on Windows has no mathematical signs.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        with _without_traceback():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _without_traceback():
            try:
                return super().invoke(ctx)
            finally:
                click.echo(nl=False)  # It flushes, so that a full disk is reported here.


@contextmanager
def _without_traceback() -> Iterator[None]:
    """Turn each failure that is not a bug into a short message and an exit status."""
    try:
        yield
    except KeyboardInterrupt:
        _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        if error.filename is None:
            _discard_output()
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part), UNUSABLE)
    except ValueError as error:
        from derive.expr import DeriveError, IllFormed

        if not isinstance(error, DeriveError):
            raise
        _fail(str(error), WRONG if isinstance(error, IllFormed) else UNUSABLE)


def _fail(message: str, status: int) -> NoReturn:
    tell(message)
    sys.exit(status)


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115


@click.group(cls=_Commands, context_settings={"help_option_names": ["--help"], "max_content_width": 100})
@click.version_option(package_name="derive-verify", prog_name="derive")
def main() -> None:
    """Prove or refute matrix formulas, derive them step by step, and turn them into NumPy."""
    collect_seldom()
    # At the exit there is no need to search for garbage at all.
    atexit.register(gc.freeze)
