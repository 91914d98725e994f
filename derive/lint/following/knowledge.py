"""The facts that hold at one point of a document, and those among them that bear on a formula."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from derive.lint.formulas.names import has_derivative, head_of, keys_of, mentions, varied

type Kind = Literal["shape", "inferred", "definition", "assumption", "condition", "law", "convention"]

MOST_FACTS = 60
"""That are given to the checker with one link."""
RECENT = 2
"""In paragraphs."""
DATA_MATRICES = ("X", r"\Phi")
COEFFICIENTS = (r"\beta", r"\theta", "w")


class Fact(NamedTuple):
    kind: Kind
    text: str
    """A given, as the reader takes it."""
    subject: str = ""
    line: int = 0
    topic: int = -1
    paragraph: int = 0
    is_pinned: bool = False
    """Given by the author in a comment or in the settings."""
    is_read: bool = True
    """A condition that could not be read verifies nothing, but a later step may rest on it."""

    @property
    def is_shape(self) -> bool:
        return self.kind in ("shape", "inferred")

    @property
    def body(self) -> str:
        """The right side of a definition."""
        return self.text.partition(":=")[2]


class Objective(NamedTuple):
    body: str
    variable: str
    """As spelled."""
    line: int
    topic: int
    is_derivative: bool = False
    """Whether `body` is the derivative, as the document worked it out, and not the objective itself."""
    name: str = ""
    """Of a standard problem that the document only names, such as least squares."""

    @property
    def wording(self) -> str:
        kind = "derivative" if self.is_derivative else "objective"
        return f"the {self.name} objective" if self.name else f"the {kind} on line {self.line}"


@dataclass
class Knowledge:
    topic: int = 0
    paragraph: int = 0
    shapes: dict[str, Fact] = field(default_factory=dict)
    definitions: dict[str, Fact] = field(default_factory=dict)
    laws: dict[str, tuple[Fact, ...]] = field(default_factory=dict)
    """What holds of a random symbol, and of the response of a model, inside an expectation."""
    assumptions: dict[str, dict[str, Fact]] = field(default_factory=dict)
    """By name, and then by what they are about, so that a later one replaces its opposite."""
    conditions: deque[Fact] = field(default_factory=lambda: deque(maxlen=12))
    """Equations that were stated and are no identities."""
    passing: list[Fact] = field(default_factory=list)
    """Values that a sentence sets. They last until the end of the next display."""
    objectives: deque[Objective] = field(default_factory=lambda: deque(maxlen=4))
    unread: dict[str, int] = field(default_factory=dict)
    """The names that were defined or restricted in a way that could not be followed, each with its topic."""
    rectangular: dict[str, int] = field(default_factory=dict)
    """The matrices that need not be square, each with the topic that last showed it."""
    columns: dict[str, int] = field(default_factory=dict)
    """The vectors that were used as columns, each with the topic."""
    functions: set[str] = field(default_factory=set)
    problems: dict[str, int] = field(default_factory=dict)
    """The standard problems that the prose has named, each with the last topic that did."""
    has_means: bool = False
    """Whether the document has said that a bar is a mean."""

    def fact(self, kind: Kind, text: str, subject: str, line: int) -> Fact:
        return Fact(kind, text, subject, line, self.topic, self.paragraph)

    def is_fresh(self, fact: Fact) -> bool:
        """Symbols are reused without notice, so what another topic said of one may no longer hold."""
        return fact.is_pinned or fact.topic == self.topic or fact.kind == "convention"

    def is_recent(self, fact: Fact) -> bool:
        """Even within a topic, a letter such as A is soon used for any matrix."""
        return fact.is_pinned or fact.kind == "convention" or self.paragraph - fact.paragraph <= RECENT

    def is_rectangular(self, key: str, letter: str) -> bool:
        return key in self.rectangular and (self.rectangular[key] == self.topic or letter in DATA_MATRICES)

    def without_older(self) -> Knowledge:
        """Without what was only inferred, or said under another topic."""
        shapes = {key: fact for key, fact in self.shapes.items() if self.is_fresh(fact) and fact.kind != "inferred"}
        definitions = {key: fact for key, fact in self.definitions.items() if self.is_fresh(fact)}
        return replace(self, shapes=shapes, definitions=definitions)

    def is_response(self, key: str) -> bool:
        """Whether a model gives this name as a signal plus an error."""
        return any(":=" in fact.text for fact in self.laws.get(key, ()))

    def forget(self, key: str) -> None:
        """The name now stands for something else."""
        for table in (self.shapes, self.definitions, self.assumptions, self.laws, self.unread, self.columns):
            table.pop(key, None)
        self.rectangular.pop(key, None)
        self.functions.discard(key)
        self.drop_conditions_on(key)

    def forget_what_rests_on(self, key: str) -> None:
        """A function is defined anew, so another topic's y = f(x) is no longer about it."""
        for subject, fact in list(self.definitions.items()):
            if not self.is_fresh(fact) and key in keys_of(fact.body):
                del self.definitions[subject]

    def drop_conditions_on(self, key: str) -> None:
        kept = [fact for fact in self.conditions if key not in keys_of(fact.text) or fact.paragraph == self.paragraph]
        self.conditions.clear()
        self.conditions.extend(kept)

    def depends_on(self, text: str, key: str) -> bool:
        texts = [text, *(fact.body for fact in self._definitions(keys_of(text), ()))]
        return any(key in _own_keys(part) for part in texts)

    def facts_for(self, text: str, *, unset: Sequence[str] = ()) -> list[Fact]:
        """The shapes, definitions and assumptions of the names in `text`. Those in `unset` lose their definitions."""
        definitions = self._definitions(keys_of(text), unset)
        if free := _variables(text, definitions):
            definitions = self._definitions(keys_of(text), (*unset, *free))
        is_random = any(word in text for word in ("E", "Var", "Cov", "var", "cov", r"\mathbb{V}"))
        if is_random:
            definitions = self._with_laws(text, definitions)
        texts = [text, *(fact.text for fact in definitions)]
        keys = _unique(key for part in texts for key in (*_shape_keys(part), *_matrices_of_rows(part)))
        shapes = [self.shapes[key] for key in keys if key in self.shapes]
        # To the reader, a bold X with a shape and a plain X with a definition would be two things.
        weights = {fact.subject: _is_bold(fact) for fact in definitions}
        shapes = [fact for fact in shapes if fact.subject not in weights or _is_bold(fact) == weights[fact.subject]]
        sizes = _unique(key for fact in shapes for key in keys_of(fact.text)[1:] if key != fact.subject)
        definitions = [fact for fact in definitions if fact.subject not in sizes]
        known = {*keys, *sizes}
        stated = (fact for key in (*keys, *sizes) for fact in self.assumptions.get(key, {}).values())
        assumptions = [fact for fact in stated if fact.is_pinned or _are_known(fact.text, known)]
        return list(dict.fromkeys([*shapes, *definitions, *assumptions]))[:MOST_FACTS]

    def _definitions(self, keys: Iterable[str], unset: Sequence[str]) -> list[Fact]:
        found: dict[str, Fact] = {}
        pending = deque(keys)
        while pending and len(found) < MOST_FACTS:
            key = pending.popleft()
            if key in self.definitions and key not in found and key not in unset:
                found[key] = fact = self.definitions[key]
                head = head_of(fact.text.partition(":=")[0])
                local = {name for parameter in (head.parameters if head else ()) for name in keys_of(parameter)}
                pending += [name for name in keys_of(fact.text) if name not in local]
        return list(found.values())

    def _with_laws(self, text: str, definitions: list[Fact]) -> list[Fact]:
        keys = _unique(key for part in (text, *(fact.text for fact in definitions)) for key in keys_of(part))
        laws = [fact for key in keys for fact in self.laws.get(key, ())]
        laws += [fact for law in laws for key in keys_of(law.text) for fact in self.laws.get(key, ())]
        subjects = {fact.subject for fact in laws}
        return [*(fact for fact in definitions if fact.subject not in subjects), *dict.fromkeys(laws)]

    def conditions_for(self, text: str, facts: Sequence[Fact]) -> list[Fact]:
        """The recent equations that are about the same names, latest first."""
        known = {key for part in (text, *(fact.text for fact in facts)) for key in keys_of(part)}
        for key in _unique(key for fact in self.conditions for key in keys_of(fact.text)):
            if key in self.definitions and _are_known(self.definitions[key].body, known):
                known.add(key)
        passing = [fact for fact in self.passing[-4:] if self.paragraph - fact.paragraph <= 1]
        recent = [fact for fact in reversed([*self.conditions, *passing]) if self.is_fresh(fact)]
        return [fact for fact in recent if _shared(fact.text, known) >= (0.5 if fact is recent[0] else 0.75)]


def _unique(keys: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(keys))


def _is_bold(fact: Fact) -> bool:
    return any(mention.is_bold for mention in mentions(fact.text)[:1])


def _own_keys(text: str) -> list[str]:
    """w^* does not depend on w, but w_i does."""
    return [key for m in mentions(text) for key in (m.keys if m.has_subscript or m.has_prime else (m.key,))]


def _shared(text: str, known: set[str]) -> float:
    named = {mention.keys for mention in mentions(text) if mention.letter != "I"}
    return sum(not known.isdisjoint(keys) for keys in named) / max(len(named), 1)


def _are_known(text: str, known: set[str]) -> bool:
    return _shared(text, known) == 1


def _shape_keys(text: str) -> Iterator[str]:
    """A bold or transposed xᵢ is a vector of its own, and no entry of x."""
    for mention in mentions(text):
        yield from (key for key in mention.keys if "_" in key or not mention.is_member)


def _matrices_of_rows(text: str) -> Iterator[str]:
    """xᵢ may be a row of X, and xᵢⱼ an entry."""
    return (mention.letter.upper() for mention in mentions(text) if mention.has_subscript and mention.letter.isalpha())


def _variables(text: str, definitions: Sequence[Fact]) -> list[str]:
    """The names that vary in `text`, whatever value they were given before. In ∂L/∂z ∂z/∂w, z keeps its definition."""
    by = varied(text)
    keys = [m.key for m in by if rf"\partial {m.spelling}}}{{" not in text]
    if has_derivative(text):
        heads = (head_of(fact.text.partition(":=")[0]) for fact in definitions)
        keys += [key for head in heads if head for parameter in head.parameters for key in keys_of(parameter)[:1]]
    return keys
