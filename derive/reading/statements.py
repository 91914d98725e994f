"""Whole claims, formulas and givens."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, combinations, islice, pairwise
from typing import Any, NamedTuple

from derive.expr import (
    Claim,
    Derivative,
    DeriveError,
    Determinant,
    Expr,
    Givens,
    Inverse,
    Named,
    Power,
    Product,
    Symbol,
    Trace,
    Unreadable,
    latex,
    walk,
)
from derive.reading import limits
from derive.reading.meaning.claims.givens import Clause, clauses_of, with_implied_for
from derive.reading.meaning.claims.labels import is_label, without_labels
from derive.reading.meaning.claims.relations import Link, claims_of, links_of
from derive.reading.meaning.guessing import unspecified
from derive.reading.meaning.guessing.unspecified import Undefined
from derive.reading.meaning.names import families
from derive.reading.meaning.state.choices import Guess
from derive.reading.meaning.state.scope import Definition
from derive.reading.names import python_name
from derive.reading.setting import Attempt, Given, readings, setting_of, several
from derive.reading.stock import as_text
from derive.reading.text import syntax as sy
from derive.reading.text.parser import parse
from derive.reading.text.syntax import Name, Source, Syntax


@dataclass(frozen=True)
class Statement:
    text: str
    links: tuple[Link, ...]
    """One for each relation of a chain."""
    givens: Givens
    alternatives: tuple[Statement, ...] = ()
    """Other readings that fit as well, as for 1/2n."""
    undeclared: tuple[str, ...] = ()
    """The symbols of the text that no given mentions."""
    guesses: tuple[Guess, ...] = ()
    """Where the usual one of two conventions was taken."""


@dataclass(frozen=True)
class Formula:
    text: str
    expr: Expr
    givens: Givens
    variables: tuple[Symbol, ...] = ()
    constraints: tuple[Claim, ...] = ()
    undeclared: tuple[str, ...] = ()


class Sides(NamedTuple):
    """A chain, cut at its relation signs."""

    spans: tuple[range, ...]
    signs: tuple[str, ...]
    """`signs[k]` stands between sides k and k + 1."""
    is_labelled: bool
    """Whether the first side is only an undeclared name for the rest, as w^*, H or ∇f(w) may be."""


def read_claim(claim: Any, given: Given = (), *, reversed_guesses: Sequence[Guess] = ()) -> Statement:
    r"""A relation or a chain of them, as text or as a SymPy relation.

    >>> read_claim("(AB)^T = B^T A^T").givens.assumed
    ('A \\in \\mathbb{R}^{n \\times m}', 'B \\in \\mathbb{R}^{m \\times p}')
    """
    return _read_claim(claim, given, reversed_guesses, ())


def about_any_function(text: str, given: Given, fault: Undefined) -> Statement | None:
    """The reading in which the function that was refused, and each other undefined one, is any smooth function."""
    faults = [fault]
    for _ in range(limits.READINGS):
        try:
            return _read_claim(text, given, (), faults)
        except DeriveError as error:
            if not isinstance(error, Undefined) or error.name.key in (each.name.key for each in faults):
                break
            faults.append(error)
    return None


def _read_claim(claim: Any, given: Given, reversed_guesses: Sequence[Guess], faults: Sequence[Undefined]) -> Statement:
    text, carried = as_text(claim)
    setting = setting_of(given, carried)
    source = parse(text, setting.names)
    node, conditions = _conditions_apart(source)
    first, *others = readings(setting, [source], partial(_statement, node, faults), conditions, reversed_guesses)
    distinct = {(other.links, other.givens): other for other in others if other != first}
    return replace(first, alternatives=tuple(distinct.values())) if distinct else first


def under_other_conventions(statement: Statement) -> Iterator[Statement]:
    """The readings that fit when some of its guesses are reversed, fewest first."""
    subsets = (combinations(statement.guesses, count + 1) for count in range(len(statement.guesses)))
    for guesses in islice(chain.from_iterable(subsets), limits.READINGS):
        with suppress(DeriveError):
            yield read_claim(statement.text, statement.givens.texts, reversed_guesses=guesses)


def as_data_matrix(statement: Statement) -> tuple[str, ...]:
    """The given X: n×d, where an undeclared X stands in XᵀX or XXᵀ and only its neighbours have made it square."""
    nodes = list(walk(*(link.claim for link in statement.links)))
    taken = {node.name for node in nodes if isinstance(node, Symbol) and not node.integer}
    products = {pair for node in nodes if isinstance(node, Product) for pair in pairwise(node.factors)}
    squares = {node.children[0] for node in nodes if isinstance(node, Inverse | Trace | Determinant | Power)}
    squares |= {node.variable for node in nodes if isinstance(node, Derivative)}
    for X in statement.givens.symbols:
        if X.name in statement.undeclared and python_name(X.name) in ("X", "Phi") and not taken & {"n", "d"}:
            if X.shape.is_square and products & {(X.T, X), (X, X.T)} and not squares & {X, X.T}:
                return (rf"{X.name} \in \mathbb{{R}}^{{n \times d}}",)
    return ()


def read_expression(formula: Any, given: Given = (), *, wrt: Any = (), subject_to: Any = ()) -> Formula:
    """One expression, with the symbols that `wrt` names and the constraints on them."""
    parts = [as_text(part) for part in (formula, *several(wrt), *several(subject_to))]
    setting = setting_of(given, [text for _, carried in parts for text in carried])
    sources = [parse(text, setting.names) for text, _ in parts]
    count = 1 + len(several(wrt))
    first, *others = readings(setting, sources, partial(_formula, sources[1:count], sources[count:]))
    for other in others:
        if (other.expr, other.constraints, other.givens) != (first.expr, first.constraints, first.givens):
            both = f"{latex(first.expr)} or {latex(other.expr)}" if other.expr is not first.expr else "two things"
            raise Unreadable(f"this may mean {both}; add brackets", first.text, sources[0].tree.span)
    return first


def read_givens(given: Given) -> Givens:
    first, *others = readings(setting_of(given), [], lambda attempt: attempt.settled([]).givens)
    if any(other != first for other in others):
        raise Unreadable("these givens can be read in more than one way; add brackets")
    return first


def read_definitions(given: Given) -> tuple[Named, ...]:
    """Each definition, at its own indices and parameters."""

    def read(attempt: Attempt) -> tuple[Named, ...]:
        at = attempt.at
        functions = [
            f for f in (*at.scope.families.values(), *at.scope.functions.values()) if isinstance(f, Definition)
        ]
        values = [families.general_value(replace(at, source=function.source), function) for function in functions]
        settled = attempt.settled([*at.scope.values.values(), *values])
        return tuple(value for value in settled.trees if isinstance(value, Named))

    return readings(setting_of(given), [], read)[0]


def split_chain(text: str, given: Given = ()) -> Sides:
    r"""The sides of a chain, without reading what they mean. A text with no relation is one side.

    >>> split_chain(r"$w^* = X^+ y$.")
    Sides(spans=(range(1, 4), range(7, 12)), signs=('=',), is_labelled=True)
    """
    setting = setting_of(given)
    source = parse(text, setting.names)
    node = source.tree
    if not isinstance(node, sy.Chain):
        return Sides((node.span,), (), False)
    is_labelled = readings(setting, [source], lambda attempt: is_label(attempt.at, node))[0]
    return Sides(tuple(side.span for side in node.items), node.signs[1:], is_labelled)


def _statement(node: Syntax, undefined: Sequence[Undefined], attempt: Attempt) -> Statement:
    at = attempt.at
    for fault in undefined:
        unspecified.declare(at, fault)
    chains = sy.listed(node) if all(isinstance(item, sy.Chain) and "=" in item.signs for item in node.parts) else [node]
    links = [link for each in chains for link in links_of(at, without_labels(at, each, is_named=len(chains) > 1))]
    if not links:
        raise at.refusal("there is no relation here, such as = or ≤", node)
    claims, givens, undeclared = attempt.settled([link.claim for link in links])
    settled = tuple(Link(claim, link.span) for claim, link in zip(claims, links, strict=True))
    guesses = tuple(asked for asked in at.choices.met if isinstance(asked, Guess) and asked not in at.choices.made)
    return Statement(at.source.text, settled, givens, (), undeclared, guesses)


def _formula(variables: Sequence[Source], constraints: Sequence[Source], attempt: Attempt) -> Formula:
    at = attempt.at
    expr = at.read(at.source.tree)
    symbols = []
    for source in variables:
        inside = replace(at, source=source)
        for node in sy.listed(source.tree):
            symbols.append(symbol := inside.read(node))
            if not isinstance(symbol, Symbol) or symbol.integer:
                raise inside.refusal(f"{inside.quote(node)} is not a variable", node)
    claims = [claim for source in constraints for claim in claims_of(replace(at, source=source), source.tree)]
    (expr, *rest), givens, undeclared = attempt.settled([expr, *symbols, *claims])
    return Formula(at.source.text, expr, givens, tuple(rest[: len(symbols)]), tuple(rest[len(symbols) :]), undeclared)


def _conditions_apart(source: Source) -> tuple[Syntax, list[Clause]]:
    """The claim, and the givens that follow it after "where" or "for all"."""
    node = _with_implied_where(with_implied_for(source.tree)) if isinstance(source.tree, sy.Listing) else source.tree
    if not isinstance(node, sy.Listing) or "as" in node.signs or not {"where", "for"} & set(node.signs):
        return node, []
    claim, *conditions = node.split("where", "for")
    clauses = [clause for condition in conditions for clause in clauses_of(source, _as_range(condition))]
    # Every claim is about all values, so a bare "for all x" adds nothing.
    return claim, [clause for clause in clauses if not (isinstance(clause.node, Name) and clause.node.is_letter)]


def _with_implied_where(node: sy.Listing) -> sy.Listing:
    """Bounds on plain names that close a claim, as in "log x ≤ x − 1, x > 0", are its conditions."""
    place = len(node.items)
    while place and (_is_bound(node.items[place - 1]) or isinstance(node.items[place - 1], Name)):
        place -= 1
    if place in (0, len(node.items)) or not set(node.signs) <= {"", ",", ";", "and"} or node.signs[place] == "and":
        return node
    return replace(node, signs=(*node.signs[:place], "where", *node.signs[place + 1 :]))


def _is_bound(node: Syntax) -> bool:
    if not isinstance(node, sy.Chain) or {"=", "→"} & set(node.signs):
        return False
    sides = node.items[:1] if "∈" in node.signs and not sy.word_of(sy.factors_of(node.items[1])[0]) else node.items
    return [type(side) for side in sides if sy.keys_in(side)] == [Name]


def _as_range(condition: Syntax) -> Syntax:
    """i = 1, …, n as 1 ≤ i ≤ n."""
    first, *rest = sy.listed(condition)
    if isinstance(first, sy.Chain) and first.signs == ("", "=") and any(sy.is_mark(part, "…") for part in rest[-2:-1]):
        return sy.Chain(condition.start, condition.end, (first.items[1], first.items[0], rest[-1]), ("", "≤", "≤"))
    return condition
