"""What a reader picks up in passing: from the prose, from the notation, and from how symbols are used."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from derive.expr import Product, Symbol, Transpose, latex, walk
from derive.lint.following import cues
from derive.lint.following.knowledge import COEFFICIENTS, DATA_MATRICES, Fact, Knowledge
from derive.lint.following.learning import assume, declare, define, sizes_in
from derive.lint.following.places import Place
from derive.lint.following.prose import description_at
from derive.lint.formulas.names import Head, head_of, keys_of, mentions, nodes_of
from derive.lint.formulas.sides import side_of
from derive.reading import Statement
from derive.reading.text import syntax as sy

_LASTING = ("full column rank", "full row rank", "full rank", "factor", "covariance")
"""What a later description of a matrix adds to, and does not replace."""
_SIDE_BY_SIDE = re.compile(r"[\s{}]*")
_COVARIANCES = ("V", "U", "C", "K", r"\Sigma")
_ARGUMENT_END = re.compile(r"\s*(?:,|\)|\\right)")


def from_prose(known: Knowledge, place: Place) -> None:
    """What the sentence says of the names that a formula lists, declares or defines."""
    subjects = _subjects(place)
    known.problems |= {name: known.topic for name, cue in cues.PROBLEMS.items() if cue.search(place.surroundings)}
    if cues.MEAN.search(place.lead_in + place.follow_on):
        known.has_means |= any(head.key.startswith(r"\bar") for _, head in subjects)
    for subject, head in subjects:
        said = description_at(place, head.is_capital)
        if said.is_new and len(subjects) == len(place.chains) and not place.chains[-1].signs:
            _introduce(known, head, said.sizes)
        if said.sizes:
            declare(known, head, subject, rf"\mathbb{{R}}^{{{said.sizes}}}", place.line)
        elif said.kind in ("scalar", "integer") and not head.is_family:
            declare(known, head, subject, rf"\mathbb{{{'R' if said.kind == 'scalar' else 'N'}}}", place.line)
        elif said.kind in ("vector", "matrix") and head.key not in known.shapes and not head.is_family:
            known.shapes[head.key] = known.fact("inferred", rf"{subject} \text{{ {said.kind}}}", head.key, place.line)
        if said.properties and not head.is_family:
            _describe(known, head, subject, said.properties, place.line)


def _subjects(place: Place) -> list[tuple[str, Head]]:
    texts = [side_of(chain.sides[0]).text for chain in place.chains[:6]] if not place.is_display else []
    return [(text, head) for text in texts if (head := head_of(text)) and not head.parameters]


def _introduce(known: Knowledge, head: Head, sizes: str) -> None:
    """ "Let A be a symmetric matrix" starts afresh, unless it speaks of what was just declared or defined."""
    facts = (table[head.key] for table in (known.shapes, known.definitions) if head.key in table)
    if all(known.paragraph - fact.paragraph > 2 and not fact.is_pinned for fact in facts):
        is_kept = not sizes and known.is_rectangular(head.key, head.letter) and head.letter == "X"
        if not is_kept:
            known.forget(head.key)


def _describe(known: Knowledge, head: Head, subject: str, properties: Sequence[str], line: int) -> None:
    stated = known.assumptions.get(head.key, {})
    for about, fact in list(stated.items()):
        if known.paragraph - fact.paragraph > 1 and about not in _LASTING and not fact.is_pinned:
            del stated[about]
    for word in properties:
        if word not in (*_LASTING, "orthogonal", "diagonal") and known.rectangular.pop(head.key, None) is not None:
            known.shapes.pop(head.key, None)
        if head.key not in known.definitions:
            assume(known, rf"{subject} \text{{ {word}}}", word, line)


def covariances(known: Knowledge, distribution: str, line: int) -> None:
    """The matrices after the mean of a normal distribution are positive definite."""
    named = mentions(distribution)
    if not named or named[0].letter not in ("N", "MN") or "," not in distribution:
        return
    for mention in named:
        is_argument = mention.span.start > distribution.index(",") and _ARGUMENT_END.match(
            distribution, mention.span.stop
        )
        if is_argument and mention.letter in _COVARIANCES and mention.key not in known.definitions:
            assume(known, rf"{mention.spelling} \text{{ positive definite}}", "covariance", line)


def factors(known: Knowledge, body: str, place: Place) -> None:
    """Naming a decomposition says what its factors are."""
    named = [mention for mention in mentions(body) if mention.is_capital]
    words: tuple[str, ...] = ()
    if len(named) == 3 and cues.THREE_FACTORS.search(place.surroundings):
        words = ("orthonormal columns", "diagonal", "orthogonal")
    elif len(named) == 2 and cues.QR.search(place.surroundings):
        words = ("orthonormal columns", "upper triangular")
    for mention, word in zip(named, words, strict=False):
        if mention.key not in known.definitions:
            assume(known, rf"{mention.spelling} \text{{ {word}}}", "factor", place.line)


def named_decomposition(known: Knowledge, body: str, place: Place) -> None:
    """As in "let UDVᵀ be the SVD of X"."""
    found = cues.DECOMPOSITION_OF.match(place.follow_on)
    subject = place.document[int(found[1])].text if found else ""
    if (head := head_of(subject)) and len(mentions(body)) > 1 and head.key not in keys_of(body):
        define(known, head, subject, body, place.line)
        factors(known, body, place)


def from_notation(known: Knowledge, text: str) -> None:
    """Who writes (AᵀA)⁻¹ or Xβ does not take the matrix to be square, and who writes k(x, z) takes k for a function."""
    named = mentions(text)
    known.functions |= {m.key for m in named if m.brackets and len(sy.listed(m.brackets.body)) > 1}
    designs = [
        matrix.key
        for matrix, vector in pairwise(named)
        if matrix.key in DATA_MATRICES and vector.letter in COEFFICIENTS and not vector.is_turned
        if _SIDE_BY_SIDE.fullmatch(text, matrix.span.stop, vector.span.start)
    ]
    for key in (*designs, *matrices_in_gram_inverses(text)):
        is_square = any(about not in _LASTING for about in known.assumptions.get(key, ()))
        is_declared = key in known.shapes and sizes_in(known.shapes[key].text)
        if key in known.rectangular or not (is_square or is_declared):
            known.rectangular[key] = known.topic


def matrices_in_gram_inverses(text: str) -> Iterator[str]:
    """The A of each (AᵀA)⁻¹ or (AᵀWA + λI)⁻¹."""
    for node in nodes_of(text):
        base, scripts = sy.unscripted(node)
        if isinstance(base, sy.Fenced) and scripts and sy.flat(scripts[0].argument) == "-1":
            first = base.body.items[0] if isinstance(base.body, sy.Sum) else base.body
            factors = [m for m in mentions(text) if m.span.start in first.span and m.is_capital]
            if factors[1:] and factors[0].key == factors[-1].key:
                if factors[0].is_turned != factors[-1].is_turned or factors[0].key in DATA_MATRICES:
                    yield factors[0].key


def from_use(known: Knowledge, statement: Statement, facts: Sequence[Fact], line: int) -> None:
    """A formula that fits shows the shapes of its undeclared names, and which vectors are columns."""
    sizes = {key for fact in facts if fact.is_shape for key in keys_of(fact.text)[1:]}
    for given in statement.givens.assumed:
        subject, sign, space = given.partition(r" \in ")
        head = head_of(subject) if sign and "^" in space else None
        is_guess = head is None or "_" in head.key or (head.letter.isupper() and r"\times" not in space)
        if head and not is_guess and set(keys_of(space)) <= sizes and head.key not in known.definitions:
            if head.key not in known.shapes or known.shapes[head.key].kind == "inferred":
                known.shapes[head.key] = known.fact("inferred", given, head.key, line)
    for node in walk(*(link.claim for link in statement.links)):
        arrays = [part for part in node.factors if not part.shape.is_scalar] if isinstance(node, Product) else []
        for part in arrays if arrays[1:] else ():
            vector = part.arg if isinstance(part, Transpose) else part
            if isinstance(vector, Symbol) and vector.shape.is_column:
                known.columns |= dict.fromkeys(keys_of(latex(vector))[:1], known.topic)
