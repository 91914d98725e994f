r"""The author's macros: \newcommand and its kin, \def, \let, \DeclareMathOperator and \DeclarePairedDelimiter."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_letters
from typing import NamedTuple

from derive.lint.documents.tex import (
    Token,
    after_space,
    argument,
    joined,
    optional_argument,
    text_at,
    tokens_of,
    written_at,
)
from derive.reading.text.spelling import GREEK

MOST_TOKENS = 20_000
"""That one use of a macro may expand to."""
DEEPEST = 40
ENDLESS = r"\endlessmacro"
"""Stands, before the macro's name, where an expansion was given up."""

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFS = (r"\def", r"\gdef", r"\edef")
_DEFINERS = {*_COMMANDS, *_DEFS, r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter"}
_ENVIRONMENT_DEFINERS = (r"\newenvironment", r"\renewenvironment")
_KEPT = {r"\section", r"\subsection", r"\chapter", r"\item", r"\label", r"\left", r"\right", r"\eqref", r"\ref"}
"""Restyling these does not change what they mean."""


class Macro(NamedTuple):
    body: Sequence[Token]
    parameters: int = 0
    default: Sequence[Token] | None = None
    """Of the first parameter, if that is optional."""
    may_be_starred: bool = False
    is_final: bool = False
    r"""Made by \let from one of TeX's own commands, which a later redefinition does not touch."""


def _macro(body: str, parameters: int = 0) -> Macro:
    return Macro(tokens_of(body), parameters)


_PACKAGES = {
    r"\pdv": _macro(r"\frac{\partial #1}{\partial #2}", 2),
    r"\dv": _macro(r"\frac{d #1}{d #2}", 2),
    r"\vb": _macro(r"\mathbf{#1}", 1),
}
"""From the physics package."""
_LETTERS = {letter: letter for letter in ascii_letters} | {name: f"\\{name}" for name in GREEK}
_CUSTOMARY = {
    name: _macro(rf"\boldsymbol{{{letter}}}")
    for prefix in ("b", "bf", "bm", "v", "m")
    for word, letter in _LETTERS.items()
    if (name := f"\\{prefix}{word}") not in (r"\bf", r"\bm", r"\mp", r"\mu", r"\beta")
} | dict.fromkeys((r"\mb", r"\mbf", r"\bs", r"\vect", r"\mat"), _macro(r"\boldsymbol{#1}", 1))
r"""\bX, \vbeta and \mb{X} mean a bold letter, also where a site's settings define them and no document does."""


class _Endless(Exception):
    pass


@dataclass
class Macros:
    known: dict[str, Macro] = field(default_factory=lambda: _CUSTOMARY | _PACKAGES)
    _budget: int = 0

    def learn(self, tokens: Sequence[Token]) -> None:
        """Take the definitions and ignore the rest."""
        place = 0
        while place < len(tokens):
            place = self._define(tokens, place) if tokens[place].text in _DEFINERS else place + 1

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens without their definitions, which are learnt, and with each use of a macro replaced."""
        out: list[Token] = []
        place = 0
        while place < len(tokens):
            token = tokens[place]
            if token.text in _DEFINERS:
                place = self._define(tokens, place)
            elif token.text in _ENVIRONMENT_DEFINERS:
                place = _after_environment(tokens, place)
            elif token.text in self.known:
                self._budget = MOST_TOKENS
                try:
                    expansion, place = self._use(tokens, place, 0)
                except _Endless:
                    self.known[token.text] = Macro(written_at(ENDLESS + token.text, token), is_final=True)
                    continue
                out += expansion
            else:
                out.append(token)
                place += 1
        return out

    def _use(self, tokens: Sequence[Token], place: int, depth: int) -> tuple[list[Token], int]:
        """The full expansion of the macro at `place`, and the place after its arguments."""
        name, macro = tokens[place], self.known[tokens[place].text]
        while len(macro.body) == 1 and not macro.parameters and not macro.is_final and depth <= DEEPEST:
            if (alias := self.known.get(macro.body[0].text)) is None:
                break
            macro, depth = alias, depth + 1
        arguments, stop = _arguments(macro, tokens, place + 1)
        call = name._replace(end=max(name.end, tokens[stop - 1].end))
        body: list[Token] = []
        for token in macro.body:
            is_parameter = token.text[0] == "#" and 0 < int(token.text[1:] or 0) <= len(arguments)
            body += arguments[int(token.text[1]) - 1] if is_parameter else [call._replace(text=token.text)]
        self._budget -= len(body) + 1
        if self._budget < 0 or depth > DEEPEST:
            raise _Endless
        return body if macro.is_final else self._inner(body, depth + 1), stop

    def _inner(self, body: Sequence[Token], depth: int) -> list[Token]:
        out: list[Token] = []
        place = 0
        while place < len(body):
            is_macro = body[place].text in self.known
            expansion, place = self._use(body, place, depth) if is_macro else ([body[place]], place + 1)
            out += expansion
        return out

    def _define(self, tokens: Sequence[Token], place: int) -> int:
        definer = tokens[place]
        place = after_space(tokens, place + 1)
        written, place = argument(tokens, place + (text_at(tokens, place) == "*"))
        name = joined(written)
        if definer.text == r"\let":
            other, place = argument(tokens, after_space(tokens, place) + (text_at(tokens, place) == "="))
            macro = self.known.get(joined(other), Macro(other, is_final=True))
        elif definer.text == r"\DeclarePairedDelimiter":
            opening, place = argument(tokens, place)
            closing, place = argument(tokens, place)
            macro = _macro(f"{joined(opening)} #1 {joined(closing)}", 1)._replace(may_be_starred=True)
        elif definer.text == r"\DeclareMathOperator":
            word, place = argument(tokens, place)
            macro = _macro(rf"\operatorname{{{joined(word)}}}")
        else:
            macro, place = (_def if definer.text in _DEFS else _command)(tokens, place)
        is_provided = definer.text == r"\providecommand" and self.known.get(name) is not _CUSTOMARY.get(name)
        if joined(macro.body) in (r"\relax", r"\undefined"):
            self.known.pop(name, None)
        elif name[:1] == "\\" and name[1:].isalnum() and name not in _KEPT and not is_provided:
            self.known[name] = macro
        return place


def _arguments(macro: Macro, tokens: Sequence[Token], place: int) -> tuple[list[Sequence[Token]], int]:
    arguments = []
    if macro.may_be_starred:
        place = after_space(tokens, place) + (text_at(tokens, place) == "*")
        place = optional_argument(tokens, place)[1]
    if macro.default is not None:
        first, place = optional_argument(tokens, place)
        default = [tokens[place - 1]._replace(text=token.text) for token in macro.default]
        arguments.append(default if first is None else first)
    while len(arguments) < macro.parameters:
        value, place = argument(tokens, place)
        arguments.append(value)
    return arguments, place


def _command(tokens: Sequence[Token], place: int) -> tuple[Macro, int]:
    count, place = optional_argument(tokens, place)
    default, place = optional_argument(tokens, place)
    body, place = _body(tokens, place)
    digits = joined(count or ())
    return Macro(body, int(digits) if len(digits) == 1 and digits.isdecimal() else 0, default), place


def _def(tokens: Sequence[Token], place: int) -> tuple[Macro, int]:
    parameters = 0
    while text_at(tokens, place)[:1] == "#":
        parameters, place = parameters + 1, after_space(tokens, place) + 1
    body, place = _body(tokens, place)
    return Macro(body, parameters), place


def _body(tokens: Sequence[Token], place: int) -> tuple[Sequence[Token], int]:
    """A body that lacks its last brace ends with its line, so that it does not swallow the definitions after it."""
    body, stop = argument(tokens, place)
    if stop == len(tokens) and body and body[-1] is tokens[-1] and text_at(tokens, place) == "{":
        length = next((k for k, token in enumerate(body) if "\n" in token.text), len(body))
        body, stop = body[:length], after_space(tokens, place) + 1 + length
    return [token for token in body if not token.is_comment], stop


def _after_environment(tokens: Sequence[Token], place: int) -> int:
    place = argument(tokens, place + 1)[1]
    return argument(tokens, _command(tokens, place)[1])[1]
