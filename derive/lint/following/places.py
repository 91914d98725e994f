"""Each formula with the words round it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from derive.lint.documents.passages import Break, Comment, Formula, Passage, Prose
from derive.lint.formulas.chains import Chain, chains_of
from derive.lint.formulas.names import head_of, keys_of
from derive.lint.formulas.sides import side_of
from derive.lint.formulas.tidying import tidied

DISPLAY = "¤"
INLINE = r"⟦(\d+)⟧"
"""How formulas stand in the prose. The number is the formula's place in the document."""
_REACH = 400
_SENTENCE_END = re.compile(rf"(?<!\bi\.e)(?<!\be\.g)(?<!w\.r\.t)[.!?](?=\s+\S)|{DISPLAY}|§")
_SENTENCE_GOES_ON = re.compile(r"\s*[a-z(,]")
_FULL_STOP = re.compile(r"[.!?]\s|§")
_WHERE_CLAUSE = re.compile(r"[\s,(]*(?:where|with|here|in which|for|since|because|using)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(rf"[.!?]\s|§|{DISPLAY}|\b(?:so|thus|hence|then|gives)\b")
_ANNOUNCES_DEFINITION = re.compile(r"^\W*where\b|\bdefined\b")


@dataclass(eq=False)
class Place:
    formula: Formula
    paragraph: int
    topic: int
    document: Sequence[Place]
    before: str = ""
    after: str = ""
    """The prose, with a line break between paragraphs and § before a heading."""

    @cached_property
    def chains(self) -> list[Chain]:
        return chains_of(tidied(self.formula.tokens))

    @cached_property
    def text(self) -> str:
        return side_of(tidied(self.formula.tokens)).text.strip(" .,;")

    @property
    def is_display(self) -> bool:
        return self.formula.is_display

    @property
    def line(self) -> int:
        return self.formula.source.line_at(self.formula.tokens[0].start)

    @cached_property
    def lead_in(self) -> str:
        """The sentence so far, in lower case."""
        return _SENTENCE_END.split(self.before.rstrip())[-1].lower()

    @cached_property
    def follow_on(self) -> str:
        """The rest of the sentence, in lower case."""
        is_closed = self.is_display and not _SENTENCE_GOES_ON.match(self.after)
        return "" if is_closed else _FULL_STOP.split(self.after + " ")[0].lower()

    @cached_property
    def surroundings(self) -> str:
        return f"{self.before.rpartition('§')[2]} {self.after[: _REACH // 2].partition('§')[0]}".lower()


def places_in(passages: Iterable[Passage]) -> tuple[list[Place], list[tuple[int, Comment]]]:
    """The formulas, and each comment with the number of formulas before it."""
    places: list[Place] = []
    comments: list[tuple[int, Comment]] = []
    parts: list[str] = []
    ends: list[tuple[int, int]] = []
    length = paragraph = topic = 0
    for passage in passages:
        text = ""
        match passage:
            case Prose():
                text = re.sub(rf"[\s⟦⟧§{DISPLAY}]+", " ", passage.text)
            case Break(is_new_topic):
                paragraph, topic = paragraph + (parts[-1:] != ["\n"]), topic + is_new_topic
                text = "§" if is_new_topic else "\n"
            case Comment():
                comments.append((len(places), passage))
            case Formula() if any(not token.text.isspace() for token in passage.tokens):
                text = DISPLAY if passage.is_display else f"⟦{len(places)}⟧"
                places.append(Place(passage, paragraph, topic, places))
                ends.append((length, length + len(text)))
        if text and not (text == " " and parts[-1:] in ([" "], ["\n"])):
            parts.append(text)
            length += len(text)
    prose = "".join(parts)
    for place, (start, stop) in zip(places, ends, strict=True):
        place.before, place.after = prose[max(0, start - _REACH) : start], prose[stop : stop + _REACH]
    return places, comments


def in_reading_order(places: Sequence[Place]) -> list[Place]:
    """A reader takes in the clause "where X is …" before judging the display that it follows."""
    ordered: list[Place] = []
    position = 0
    while position < len(places):
        place, count = places[position], 0
        if place.is_display and _WHERE_CLAUSE.match(place.after):
            clause = _CLAUSE_END.split(place.after)[0]
            count = len(re.findall(INLINE, clause))
        if place.is_display and not count:
            count = _count_to_its_definition(place, places[position + 1 : position + 4])
        ordered += [*places[position + 1 : position + 1 + count], place]
        position += 1 + count
    return ordered


def _count_to_its_definition(place: Place, following: Sequence[Place]) -> int:
    """How many formulas there are up to a display, just after this one, that is said to define a name in it."""
    for count, other in enumerate(following, 1):
        if other.is_display:
            is_announced = _ANNOUNCES_DEFINITION.search(other.lead_in) and other.paragraph <= place.paragraph + 2
            head = head_of(side_of(other.chains[0].sides[0]).text) if is_announced and other.chains else None
            used = (side_of(side).text for chain in place.chains for side in chain.sides[1:])
            return count if head and any(head.key in keys_of(text) for text in used) else 0
    return 0
