"""The names in a side, from the reader's syntax tree."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from derive.expr import DeriveError
from derive.lint.formulas.sides import stand_in
from derive.reading.meaning.claims.declarations import indices_of, name_of
from derive.reading.meaning.guessing.letters import INDEX_LETTERS
from derive.reading.meaning.names.symbols import candidates, decorated, letter_of
from derive.reading.text import syntax as sy
from derive.reading.text.parser import parse
from derive.reading.text.syntax import is_transposition

ARG_OPTIMUM = re.compile(r"[^_]*arg[^_]*m(?:in|ax)")
_LABEL = re.compile(r"[*·]+|[A-Za-z]{2,}|[(\[][\w+-]+[)\]]")


def as_latex(text: str) -> str:
    """Text without a command would be read as typed at the keyboard, where `x_ab` has a long subscript."""
    return text + r" \,"


@lru_cache(maxsize=4096)
def syntax_of(text: str) -> sy.Syntax | None:
    try:
        return parse(as_latex(text)).tree
    except DeriveError, RecursionError:
        return None


def nodes_of(text: str) -> Iterable[sy.Syntax]:
    """There are none if the text cannot be parsed."""
    return sy.descend(tree) if (tree := syntax_of(text)) else ()


def _is_capital(letter: str) -> bool:
    return letter.lstrip("\\")[0].isupper()


class Mention(NamedTuple):
    """One occurrence of a name. Keys leave out the font, so a name is one name in every font."""

    key: str
    """With the scripts that may be part of the name, as in X_1 or w^*. A prime is left out."""
    keys: tuple[str, ...]
    """Each name that it may depend on: x_1, x, and the family x_."""
    letter: str
    spelling: str
    span: range
    rest: str
    """The scripts within `span` that are no part of the name."""
    is_bold: bool
    has_subscript: bool
    has_prime: bool
    is_transposed: bool
    brackets: sy.Fenced | None
    """The round brackets straight after it."""

    @property
    def is_capital(self) -> bool:
        return _is_capital(self.letter)

    @property
    def is_turned(self) -> bool:
        return self.is_transposed or self.has_prime

    @property
    def is_member(self) -> bool:
        """One of several vectors, as a bold or transposed xᵢ is."""
        return "_" in self.key and (self.is_bold or self.is_transposed) and not self.is_capital


@lru_cache(maxsize=4096)
def mentions(text: str) -> tuple[Mention, ...]:
    tree = syntax_of(text)
    return tuple(_mentions(text, tree, None)) if tree else ()


def first_name(text: str) -> Mention:
    """A symbol's name that cannot be parsed alone, as the reader may make one up, stands for itself."""
    return (mentions(text) or mentions(stand_in(text)))[0]


def keys_of(text: str) -> list[str]:
    return list(dict.fromkeys(key for mention in mentions(text) for key in mention.keys))


def _mentions(text: str, node: sy.Syntax, following: sy.Syntax | None) -> Iterator[Mention]:
    base, scripts = sy.unscripted(node)
    if not isinstance(base, sy.Name):
        for place, part in enumerate(node.parts):
            is_joined = isinstance(node, sy.Term) and node.signs[place + 1 : place + 2] == ("",)
            if not (isinstance(node, sy.Scripted) and place and sy.flat(part) in ("T", "t", "-T")):
                yield from _mentions(text, part, node.parts[place + 1] if is_joined else None)
        return
    own = [script for script in scripts[:3] if _is_in_name(script)]
    name = decorated(base, own)
    keys = [candidate.key for candidate, _ in candidates(base, scripts)]
    inside = [script for script in scripts if script.end < name.end and not _is_in_name(script)]
    brackets = sy.unscripted(following)[0] if following else None
    yield Mention(
        name.key,
        tuple(dict.fromkeys([name.key, *keys, *([f"{base.key}_"] if own else [])])),
        letter_of(base),
        name.spelling,
        range(node.start, name.end),
        "".join("'" if s.sign == "'" else f"^{{{text[s.argument.start : s.argument.end]}}}" for s in inside),
        base.bold,
        any(script.sign != "^" or isinstance(script.argument, sy.Fenced) for script in own),
        any(script.sign == "'" for script in scripts),
        any(map(_transposes, scripts)),
        brackets if isinstance(brackets, sy.Fenced) and brackets.fence == "(" else None,
    )
    for script in scripts:
        if script.end > name.end and script.sign == "^" and not _transposes(script):
            yield from _mentions(text, script.argument, None)


def _transposes(script: sy.Script) -> bool:
    return is_transposition(script) or (script.sign == "^" and sy.flat(script.argument) in ("t", "-T"))


def _is_in_name(script: sy.Script) -> bool:
    mark = sy.flat(script.argument)
    is_label = bool(_LABEL.fullmatch(mark)) and mark != "(-1)"
    return script.sign in ("_", "digits") or (script.sign == "^" and is_label and not _is_product(script.argument))


def _is_product(node: sy.Syntax) -> bool:
    return isinstance(node, sy.Term) and all(isinstance(item, sy.Name) for item in node.items)


def rewritten(text: str, change: Callable[[Mention], str | None], *, with_brackets: bool = False) -> str:
    """The text with other text for some mentions. Braces that a mention shares with its neighbours stay."""
    parts, position = [], 0
    for mention in mentions(text):
        if mention.span.start >= position and (new := change(mention)) is not None:
            stop = mention.brackets.end if with_brackets and mention.brackets else mention.span.stop
            old = text[mention.span.start : stop]
            opened = old.count("{") - old.count("}")
            parts += [text[position : mention.span.start], "{" * opened, f" {new}{mention.rest} ", "}" * -opened]
            position = stop
    return "".join(parts) + text[position:]


class Head(NamedTuple):
    """What a definition or a declaration can be about: X, w^*, the family x_i, or f(x, y)."""

    key: str
    """That of a family ends in an underscore."""
    letter: str
    spelling: str
    parameters: tuple[str, ...] = ()
    """As spelled."""

    @property
    def is_capital(self) -> bool:
        return _is_capital(self.letter)

    @property
    def is_family(self) -> bool:
        return self.key.endswith("_")


@lru_cache(maxsize=4096)
def head_of(text: str) -> Head | None:
    tree = syntax_of(text)
    first, *others = sy.factors_of(tree) if tree else (None,)
    name = name_of(first) if first else None
    if first is None or name is None or others[1:] or name.key.partition("_")[0] == "I" or name.key == r"\pi":
        return None
    if any(script.sign == "^" and not _is_in_name(script) for script in sy.unscripted(first)[1]):
        return None
    parameters: list[sy.Name | None] = []
    if others:
        if not isinstance(others[0], sy.Fenced) or others[0].fence != "(" or "'" in name.key:
            return None
        parameters = [name_of(part) for part in sy.listed(others[0].body)]
    if None in parameters:
        return None
    family = indices_of(first, INDEX_LETTERS - set("pqrs"))
    key = f"{family[0].key}_" if family else name.key
    return Head(key, letter_of(name), name.spelling, tuple(part.spelling for part in parameters if part))


def is_same(one: str, other: str) -> bool:
    """But for spaces and braces."""
    return re.sub(r"[\s{}]", "", one) == re.sub(r"[\s{}]", "", other)


def is_number(text: str) -> bool:
    tree = syntax_of(text)
    return tree is not None and not any(isinstance(node, sy.Name | sy.Word | sy.Mark) for node in sy.descend(tree))


def matrix_products(text: str) -> Iterator[str]:
    """Each product inside the text that has a transpose or an inverse, and no operator such as ∂ or Σ."""
    for node in nodes_of(text):
        if isinstance(node, sy.Term) and node is not syntax_of(text) and not any(map(sy.word_of, node.items)):
            scripts = (script for item in node.items for script in sy.unscripted(item)[1])
            if any(_transposes(script) or sy.flat(script.argument) == "-1" for script in scripts):
                yield text[node.start : node.end]


_DERIVATIVE = re.compile(
    r"\\nabla|\\partial|\\[dt]?frac ?\{ ?(?:d|\\(?:mathrm|text|operatorname) ?\{d\}|\{?\\rm d)|[a-z]'+ ?\("
)


def has_derivative(text: str) -> bool:
    return bool(_DERIVATIVE.search(text))


def varied(text: str) -> list[Mention]:
    """The names by which a side differentiates, or over which it optimises."""
    places: list[sy.Syntax] = []
    for node in nodes_of(text):
        if sy.word_of(node) in ("nabla", "min", "max", "argmin", "argmax") and (below := sy.script_of(node, "_")):
            places.append(below.items[0] if isinstance(below, sy.Chain) else below)
        elif isinstance(node, sy.Command) and node.name == "frac":
            sign, *variables = sy.factors_of(node.arguments[1])
            places += variables if sy.flat(sign) in ("partial", "d") else []
    return [mention for mention in mentions(text) if any(mention.span.start in place.span for place in places)]
