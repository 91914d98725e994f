"""What an edit is."""

from typing import Literal, NamedTuple

from derive.reading.text.syntax import Syntax

type EditKind = Literal[
    "transpose", "factor", "sign", "order", "inverse", "square", "size", "relation", "limit", "term", "symbol"
]


class Edit(NamedTuple):
    text: str
    """The whole text, edited."""
    kind: EditKind
    description: str
    """As in "2X^T in place of X^T"."""
    in_last_side: bool


type Change = tuple[Syntax, str]
"""A piece of the text, and what replaces it."""
