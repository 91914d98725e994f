"""Texts that differ from the author's by one small edit. They are only candidates: a checker verifies each."""

from collections.abc import Iterator

from derive.expr import DeriveError
from derive.reading.editing.changes import Edit
from derive.reading.editing.formulas import Editor
from derive.reading.meaning.state.scope import Scope
from derive.reading.setting import Given, setting_of
from derive.reading.text import syntax as sy
from derive.reading.text.parser import parse
from derive.reading.text.syntax import Syntax


def small_edits(text: str, given: Given = (), *, near: range | None = None) -> Iterator[Edit]:
    r"""Each edit once: the likeliest kinds first, and within a kind the last side first. The text may be ill-formed.

    `near` keeps only the edits that touch this part of the text, such as the place where shapes clash.

    >>> next(small_edits("X y", [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n"]))
    Edit(text='X^T y', kind='transpose', description='X^T in place of X', in_last_side=True)
    """
    try:
        setting = setting_of(given)
        editor = Editor(parse(text, setting.names), setting.scope or Scope())
    except DeriveError:
        return
    seen = {text}
    for kind, (place, replacement) in editor.changes():
        edited = text[: place.start] + _padded(text, place, replacement) + text[place.end :]
        if edited not in seen and (near is None or (place.start <= near.stop and near.start <= place.end)):
            seen.add(edited)
            description = f"{replacement.strip() or 'nothing'} in place of {editor.of(place)}"
            yield Edit(edited, kind, description, place.start >= editor.sides[0].start)


def _padded(text: str, place: Syntax, replacement: str) -> str:
    """Spaces keep a replacement from running into its neighbours."""
    before, after = text[place.start - 1 : place.start], text[place.end : place.end + 1]
    return (
        " " * (before.isalnum() and replacement[:1].isalnum())
        + replacement
        + " " * (after.isalnum() and replacement[-1:].isalnum())
    )
