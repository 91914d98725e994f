"""The templates. They escape all text; only MathML that this package made goes in as markup."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from jinja2 import Environment
from markupsafe import Markup

from derive.checking import report, wording
from derive.derivations.formats.breaking import lines
from derive.derivations.formats.mathml import mathml
from derive.derivations.formats.templating import environment
from derive.derivations.formats.wording import setting
from derive.expr import Diagnostic, IllFormed, latex
from derive.expr.plain import plain_prose
from derive.homework.outputs.pages import clipped, number, prose

SURROUNDINGS = 200
"""Characters that are shown on each side of a fault."""
LONGEST_TYPESET = 10_000
"""Characters of LaTeX in one formula."""
MOST_TYPESET = 100
"""Formulas in one list."""


class Excerpt(NamedTuple):
    before: str
    fault: str
    after: str


def render(template: str, **context: Any) -> str:
    return _templates().get_template(f"{template}.html").render(context)


def excerpt(place: Diagnostic) -> Excerpt:
    """A fault that has no width, such as a missing side, is shown as a space.

    >>> excerpt(Diagnostic("", "y = w X", range(4, 7)))
    Excerpt(before='y = ', fault='w X', after='')
    """
    text, start, stop = place.text, place.span.start, place.span.stop
    before = "…" * (start > SURROUNDINGS) + text[max(0, start - SURROUNDINGS) : start]
    after = text[stop : stop + SURROUNDINGS] + "…" * (len(text) > stop + SURROUNDINGS)
    return Excerpt(before, clipped(text[start:stop]) or "\N{NO-BREAK SPACE}", after)


@lru_cache(maxsize=1024)
def formula(text: str, place: int = 1) -> Markup:
    """What cannot be typeset, or has a late place in a long list, is shown as LaTeX. It never costs the verdict."""
    if len(text) <= LONGEST_TYPESET and place <= MOST_TYPESET:
        with suppress(Exception):  # The converter's errors share no other base.
            return mathml(text, large=True)
    return Markup("<code>{}</code>").format(clipped(text))


def broken(text: str, room: float) -> list[str]:
    return lines(text, room) if len(text) <= LONGEST_TYPESET else [text]


def address(fields: dict[str, str]) -> str:
    """A link that fills in the form. The fields stand after the #, so they reach no log."""
    return f"#{urlencode(fields)}"


@cache
def _templates() -> Environment:
    own = (address, broken, excerpt, formula)
    borrowed = (clipped, latex, number, plain_prose, prose, setting)
    of_verdicts = (report.typeset, wording.explanation, wording.sides)
    templates = environment("derive.web", *own, *borrowed, *of_verdicts)
    templates.tests["ill_formed"] = lambda error: isinstance(error, IllFormed)
    templates.globals["MARKS"] = report.MARKS
    return templates
