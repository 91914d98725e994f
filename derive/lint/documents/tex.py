"""TeX's tokens. Each remembers the part of the source that it came from, also after a macro has been expanded."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|%[^\n]*|#\d|\s+|.", re.DOTALL)


class Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\" and self.text[-1].isalpha()

    @property
    def is_comment(self) -> bool:
        return self.text[0] == "%"

    @property
    def environment(self) -> str:
        r"""The name in \begin{…} or \end{…}, without a star. Other tokens have none."""
        return self.text[self.text.index("{") + 1 : -1].rstrip("*") if self.text[-1] == "}" and self.text[2:] else ""


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    return [Token(found[0], *found.span()) for found in _TOKEN.finditer(text, start, len(text) if end is None else end)]


def written_at(text: str, place: Token) -> list[Token]:
    """Tokens that stand for what is written at `place`."""
    return [place._replace(text=piece) for piece in _TOKEN.findall(text)]


def pieces(tokens: Sequence[Token]) -> list[str]:
    """The text of each token, with a space where a command would run into a letter."""
    following = [token.text[0] for token in tokens[1:]]
    return [
        token.text + " " * (token.is_command and after.isalpha())
        for token, after in zip(tokens, [*following, ""], strict=False)
    ]


def joined(tokens: Sequence[Token]) -> str:
    return " ".join("".join(pieces(tokens)).split())


def after_space(tokens: Sequence[Token], place: int) -> int:
    while place < len(tokens) and (tokens[place].text.isspace() or tokens[place].is_comment):
        place += 1
    return place


def text_at(tokens: Sequence[Token], place: int) -> str:
    """The first token from `place` on that is no space."""
    place = after_space(tokens, place)
    return tokens[place].text if place < len(tokens) else ""


def argument(tokens: Sequence[Token], place: int, brackets: str = "{}") -> tuple[Sequence[Token], int]:
    """The group or the single token that comes next, and the place after it. An unclosed group runs to the end."""
    place = after_space(tokens, place)
    if place == len(tokens) or tokens[place].text != brackets[0]:
        return tokens[place : place + 1], min(place + 1, len(tokens))
    depth = 0
    for end in range(place, len(tokens)):
        depth += (tokens[end].text == brackets[0]) - (tokens[end].text == brackets[1])
        if depth == 0:
            return tokens[place + 1 : end], end + 1
    return tokens[place + 1 :], len(tokens)


def optional_argument(tokens: Sequence[Token], place: int) -> tuple[Sequence[Token] | None, int]:
    return argument(tokens, place, "[]") if text_at(tokens, place) == "[" else (None, place)


def visible(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if not token.text.isspace()]
