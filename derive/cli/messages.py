"""What all commands say alike: exit statuses, colours, and messages on standard error."""

import click

WRONG, UNUSABLE, UNDECIDED, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141
"""Exit statuses. The last two are those of a process ended by SIGINT and by SIGPIPE."""

_COLOURS = {
    **dict.fromkeys(("proved", "correct", "ok"), "green"),
    **dict.fromkeys(("tested", "cited"), "cyan"),
    **dict.fromkeys(("refuted", "ill-formed", "incorrect", "wrong"), "red"),
    "title": None,
}


def paint(text: str, role: str | None) -> str:
    """`role` is a status, an outcome, or a part of the layout. What is unsettled is yellow."""
    if role is None or role in ("faint", "reason"):
        return click.style(text, dim=True)
    return click.style(text, _COLOURS.get(role, "yellow"), bold=True)


def tell(*messages: object) -> None:
    for message in messages:
        click.echo(f"derive: {message}", err=True)
