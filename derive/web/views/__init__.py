"""The three views. Each has a page, and functions from its form's fields to the HTML that stands beside the form."""

from collections.abc import Callable
from functools import partial

from derive.expr import DeriveError
from derive.homework import Assignment
from derive.web.views import checking, deriving, practising
from derive.web.views.examples import CLAIMS, OBJECTIVES
from derive.web.views.fields import Fields
from derive.web.views.rendering import render

type View = Callable[[Fields], str]


def pages(assignment: Assignment | None) -> dict[str, str]:
    """By address. The first is the front page."""
    contents = {
        **({"practise": practising.page(assignment)} if assignment else {}),
        "check": {"examples": CLAIMS},
        "derive": {"examples": OBJECTIVES, "catalogue": deriving.catalogue()},
    }
    return {name: render(f"pages/{name}", view=name, views=list(contents), **own) for name, own in contents.items()}


def answers(assignment: Assignment | None) -> dict[str, View]:
    """By address."""
    return {
        "verdict": checking.verdict,
        "claim": checking.preview,
        "mends": checking.mends,
        "derivation": deriving.derivation,
        "objective": deriving.preview,
        **({"mark": partial(practising.feedback, assignment)} if assignment else {}),
    }


def answer(view: View, fields: Fields) -> bytes:
    """Input that cannot be used is an answer like any other."""
    try:
        html = view(fields)
    except DeriveError as error:
        html = render("answers/fault", error=error)
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return html.encode(errors="replace")
