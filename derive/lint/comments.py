"""What an author tells lint in a comment: `derive: given A symmetric` and `derive: ignore`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.expr import DeriveError, Unreadable
from derive.lint.documents.passages import Comment, Problem
from derive.lint.following import learning
from derive.lint.following.knowledge import Kind, Knowledge
from derive.lint.following.places import Place
from derive.lint.formulas.names import head_of
from derive.lint.results import Result
from derive.reading import read_givens

_DIRECTIVE = re.compile(r"[\s%]*derive:\s*(\w*)(.*)", re.DOTALL)
_BETWEEN_GIVENS = re.compile(r"(?<!\\);")


class _Directive(NamedTuple):
    word: str
    rest: str
    path: str
    line: int
    offset: int


class Directives:
    """Those of one document. Each is about the formula that ends on its line, or else the next one."""

    def __init__(self, comments: Sequence[tuple[int, Comment]], places: Sequence[Place]) -> None:
        self._at: dict[Place, list[_Directive]] = defaultdict(list)
        self._ignored_lines: set[tuple[str, int]] = set()
        for count, (source, offset, text) in comments:
            if found := _DIRECTIVE.fullmatch(text):
                line = source.line_at(offset)
                last = places[count - 1].formula if count else None
                count -= bool(last and last.source is source and source.line_at(last.tokens[-1].end) == line)
                for place in places[count : count + 1]:
                    self._at[place].append(_Directive(found[1], " ".join(found[2].split()), source.path, line, offset))
                self._ignored_lines |= {(source.path, line)} if found[1] == "ignore" else set()

    def obey(self, place: Place, known: Knowledge) -> Iterator[Problem]:
        """Take in the givens for this formula."""
        for word, rest, path, line, _ in self._at[place]:
            if word not in ("given", "ignore"):
                yield Problem(path, line, "a comment to derive is either 'derive: given ...' or 'derive: ignore'")
            givens = (given.strip(" $") for given in _BETWEEN_GIVENS.split(rest))
            for given in filter(None, givens) if word == "given" else ():
                try:
                    take_given(known, given, line)
                except DeriveError as error:
                    yield Problem(path, line, f"in this given, {error.diagnostic.message}")

    def unless_ignored(self, result: Result, place: Place) -> Result:
        """A comment inside a formula silences its own line, and one outside it the whole."""
        inside = range(place.formula.tokens[0].start, place.formula.tokens[-1].end)
        is_ignored = any(each.word == "ignore" and each.offset not in inside for each in self._at[place])
        if is_ignored or (result.path, result.line) in self._ignored_lines:
            return Result(result.path, result.line, result.claim, "skipped", "ignored by a comment")
        return result


def take_given(known: Knowledge, given: str, line: int) -> None:
    """It holds until the document declares or defines its subject anew. One that cannot be read raises."""
    read_givens(given)
    subject, *rest = re.split(r"(:=|\\in\b|∈|:)", given, maxsplit=1)
    head = head_of(subject)
    if head is None or not rest:
        learning.assume(known, given, given, line, is_pinned=True)
        return
    if rest[0] != ":=":
        known.forget(head.key)
    elif known.depends_on(rest[1], head.key):
        raise Unreadable(f"the definition of {head.spelling} refers to itself")
    kind: Kind = "definition" if rest[0] == ":=" else "shape"
    table = known.definitions if kind == "definition" else known.shapes
    known.unread.pop(head.key, None)
    table[head.key] = known.fact(kind, given, head.key, line)._replace(is_pinned=True)
