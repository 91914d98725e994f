"""One document, from its first formula to its last."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from derive.lint.comments import Directives, take_given
from derive.lint.documents.files import passages_of
from derive.lint.documents.passages import Problem, Source
from derive.lint.documents.tex import Token, joined
from derive.lint.following import aims, observing
from derive.lint.following.annotations import from_annotations
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.following.places import Place, in_reading_order, places_in
from derive.lint.formulas.chains import ASSIGNMENT, Chain
from derive.lint.formulas.names import head_of, mentions
from derive.lint.formulas.sides import Side, side_of
from derive.lint.judging import chains
from derive.lint.judging.misfits import misfit_in
from derive.lint.judging.outcome import Outcome, skipped
from derive.lint.results import Report, Result

LONGEST_FORMULA = 20_000
"""In tokens, after macros are expanded."""
_MAPS_TO = re.compile(r"\\to|arrow")
_COMMENT_OR_QUOTE_MARK = re.compile(r"(?<!\\)%.*|\n(?:[ \t]*>)+")


def lint(path: str | Path, *, macros: Sequence[str | Path] = (), given: Sequence[str] = ()) -> Report:
    """Check every link of a document, and of the files that it takes in.

    `macros` are files that define its macros, and `given` holds from its start. A file that cannot be read raises
    `OSError` or `Unreadable`.
    """
    passages = list(passages_of(Path(path), [Path(file) for file in macros]))
    places, comments = places_in(passages)
    reading = _Reading([passage for passage in passages if isinstance(passage, Problem)])
    for text in given:
        take_given(reading.known, text, 0)
    directives = Directives(comments, places)
    results = {}
    for place in in_reading_order(places):
        reading.known.topic, reading.known.paragraph = place.topic, place.paragraph
        reading.problems += directives.obey(place, reading.known)
        results[place] = [directives.unless_ignored(result, place) for result in reading.results_at(place)]
    return Report([result for place in places for result in results[place]], reading.problems)


class _Reading:
    def __init__(self, problems: list[Problem]) -> None:
        self.known = Knowledge()
        self.problems = problems
        self.last_side: Side | None = None
        """Of the last display, which one that starts with a sign continues."""

    def results_at(self, place: Place) -> list[Result]:
        if len(place.formula.tokens) > LONGEST_FORMULA:
            message = f"this formula is longer than the limit of {LONGEST_FORMULA:,} tokens, and is left out"
            self.problems.append(Problem(place.formula.source.path, place.line, message))
            return []
        try:
            results = list(self.chains(place))
        except Exception as error:
            # A bug must cost one formula and not the run.
            logging.getLogger(__name__).debug("internal error", exc_info=True)
            reason = f"internal error ({type(error).__name__}: {error}); please report this formula"
            results = [_result(place, place.formula.tokens[0], [place.formula.tokens], skipped(reason))]
        if place.is_display:
            self.known.passing.clear()
        return results

    def chains(self, place: Place) -> Iterator[Result]:
        observing.from_prose(self.known, place)
        from_annotations(self.known, place)
        subjects: list[str] = []
        spelled = [[side_of(tokens) for tokens in chain.sides] for chain in place.chains]
        for side in (side for sides in spelled for side in sides):
            observing.from_notation(self.known, side.text)
        for chain, sides in zip(place.chains, spelled, strict=True):
            if not sides[0].text and place.is_display and self.last_side:
                sides[0] = self.last_side._replace(tokens=())
            subjects = subjects if chain.opening == "," else []
            yield from self.chain(place, chain, sides, subjects)
            subjects = [] if chain.signs else [*subjects, sides[0].text]
            self.last_side = sides[-1] if place.is_display else self.last_side

    def chain(self, place: Place, chain: Chain, sides: list[Side], subjects: list[str]) -> Iterator[Result]:
        links = [Link(place, chain, sides, number) for number in range(len(chain.signs))]
        for link, outcome in zip(links, chains.outcomes(links, subjects, self.known), strict=True):
            yield _result(place, link.token, [link.left.tokens, [link.token], link.right.tokens], outcome)
        if not links and (misfit := self.expression(place, chain, sides[0])):
            yield _result(place, sides[0].tokens[0], [sides[0].tokens], misfit)

    def expression(self, place: Place, chain: Chain, side: Side) -> Outcome | None:
        """An expression without a relation may state an objective or a function's spaces. Its shapes must fit."""
        name, colon, spaces = side.text.replace(r"\colon", ":").partition(":")
        if colon and (head := head_of(name)) and _MAPS_TO.search(spaces):
            self.known.forget(head.key)
            self.known.functions.add(head.key)
            return None
        if chain.opening != ASSIGNMENT:
            aims.from_expression(self.known, side.text, place)
        observing.named_decomposition(self.known, side.text, place)
        # A sentence may name a short product just to say when it exists.
        is_named = not place.is_display and len(mentions(side.text)) < 3
        return None if is_named else misfit_in(side.text, place, self.known)


def _result(place: Place, at: Token, parts: Sequence[Sequence[Token]], outcome: Outcome) -> Result:
    source = place.formula.source
    claim = " ".join(_written(source, tokens) for tokens in parts).strip()
    status, message, given, counterexample, mend, _ = outcome
    return Result(source.path, source.line_at(at.start), claim, status, message, given, counterexample, mend)


def _written(source: Source, tokens: Sequence[Token]) -> str:
    """The author's own text, on one line."""
    if not tokens:
        return ""
    text = source.text[min(token.start for token in tokens) : max(token.end for token in tokens)]
    return " ".join(_COMMENT_OR_QUOTE_MARK.sub(" ", text).split()) or joined(tokens)
