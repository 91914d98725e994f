"""`derive serve`: the page."""

from pathlib import Path

import click

from derive.cli.messages import UNUSABLE, tell


@click.command(short_help="Open a page that checks formulas as you type.")
@click.argument("assignment_file", metavar="[ASSIGNMENT.toml]", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free port.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen. 0.0.0.0 opens it to a class.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A further name of this server. May be repeated.")
@click.pass_context
def serve(ctx: click.Context, assignment_file: Path | None, port: int, host: str, allow_host: tuple[str, ...]) -> None:
    """Serve a page that checks claims and derives gradients as you type, and print its address.

    With an assignment, students can also practise its questions. Ctrl-C stops it.
    """
    from derive.homework import audit, load_assignment
    from derive.web import server

    assignment = load_assignment(assignment_file) if assignment_file else None
    faults = [found for found in map(audit, assignment.questions if assignment else ()) if found.status != "ok"]
    tell(*(fault.message for fault in faults))
    if any(fault.status != "undecided" for fault in faults):
        ctx.exit(UNUSABLE)
    server.serve(assignment, host, port, allow_host, lambda url: click.echo(f"Serving at {url} (Ctrl-C stops it)"))
