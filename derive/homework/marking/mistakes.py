"""Trees that differ from a given one by a single slip. They are candidates, to be verified."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, count, islice
from typing import Any

from derive import expr as ex
from derive.algebra.forms import Tidier, expand
from derive.expr import Expr, Node, ShapeError
from derive.homework.assignment import Slip
from derive.homework.marking.operations import spelled_out

LARGEST = 200
"""The nodes, as written, of a tree in which slips are looked for."""

MOST_TERMS = 5
"""Of a key whose brackets are opened."""

_LIKELIEST = ("sign", "missing-term", "factor", "transpose", "order")
"""Where two slips give one value."""

type _Change = tuple[Slip, Callable[[], Expr]]
"""The result is built on demand, since its shapes may not fit."""
type _Changes = Callable[[Expr, bool], tuple[_Change, ...]]
"""Those of a node, given whether it is a whole term."""


def mistakes_in(key: Any, sizes: list[Expr]) -> list[tuple[Slip, Any]]:
    """What the key becomes through one slip. `sizes` are the counts by which an answer may be scaled, such as n."""
    tree = spelled_out(key)
    if _is_too_large(tree):
        return []
    changes = partial(_changes_and_omissions, sizes)
    found = [*_variants(tree, changes), *_throughout(tree, changes), *_in_whole(tree), *_in_each_use(tree)]
    return [*_likeliest_first(found), *_mixed_up(tree)]


def _likeliest_first(found: list[tuple[Slip, Any]]) -> list[tuple[Slip, Any]]:
    return sorted(found, key=lambda pair: _LIKELIEST.index(pair[0]))


def _is_too_large(tree: Node) -> bool:
    return next(islice(_as_written(tree), LARGEST, None), None) is not None


def _in_whole(tree: Node) -> Iterator[tuple[Slip, Any]]:
    match tree:
        case Expr(shape=shape):
            yield from _in_expansion(tree)
            if shape.is_square and not shape.is_scalar:
                yield "transpose", tree.T
        case ex.Conjunction(parts):
            yield from (("missing-term", part) for part in parts)
        case ex.Relation(sign, left, right):
            for slip, side in _in_expansion(left - right) if left.shape == right.shape else ():
                yield slip, ex.Relation(sign, side, ex.zero(left.shape))
            yield from (("missing-term", ex.Relation(sign, side, ex.zero(side.shape))) for side in (left, right))


def _in_each_use(tree: Any) -> Iterator[tuple[Slip, Any]]:
    """A scalar or a square matrix is left out, or transposed, wherever it stands."""
    for symbol in (symbol for symbol in tree.symbols if symbol.shape.is_square and not symbol.integer):
        with suppress(ShapeError):
            without = ex.substitute(tree, {symbol: ex.identity(symbol.shape.rows)})
            yield "factor" if symbol.shape.is_scalar else "missing-term", without
        if not symbol.shape.is_scalar:
            yield "transpose", ex.substitute(tree, {symbol: symbol.T})


def _mixed_up(tree: Any) -> Iterator[tuple[Slip, Any]]:
    """Two symbols have changed places."""
    for one, other in combinations(tree.symbols[:6], 2):
        if one.shape == other.shape and not (one.integer or other.integer):
            yield "order", ex.substitute(tree, {one: other, other: one})


def _changes_and_omissions(sizes: list[Expr], node: Expr, is_term: bool) -> tuple[_Change, ...]:
    return (*_changes(node, is_term, sizes), *_omissions(node))


def _throughout(root: Node, changes: _Changes) -> Iterator[tuple[Slip, Any]]:
    """A slip in a bracket that is written twice, such as y − b, is made in both places."""
    for part, places in Counter(_as_written(root)).items():
        for slip, changed in _variants(part, changes) if places > 1 and isinstance(part, ex.Add) else ():
            with suppress(ShapeError):
                yield slip, _with_part(root, part, changed)


def _in_expansion(key: Expr) -> Iterator[tuple[Slip, Expr]]:
    """With the brackets opened, some terms may be lost, or one may have the wrong sign or factor."""
    whole = expand(key, Tidier(), most=MOST_TERMS)
    terms = whole.terms if isinstance(whole, ex.Add) and len(whole.terms) <= MOST_TERMS else ()
    for size in range(1, len(terms)):
        yield from (("missing-term", ex.add(kept)) for kept in combinations(terms, size))
    for place, term in enumerate(terms):
        others = (*terms[:place], *terms[place + 1 :])
        yield "sign", ex.add((*others, -term))
        for scalar in (symbol for symbol in term.symbols if symbol.shape.is_scalar and not symbol.integer):
            yield "factor", ex.add((*others, ex.substitute(term, {scalar: ex.ONE})))
    for scalar in (symbol for symbol in key.symbols if symbol.shape.is_scalar and not symbol.integer):
        yield from (("factor", ex.add((*terms[:n], scalar * term, *terms[n + 1 :]))) for n, term in enumerate(terms))


def repairs_of(answer: Any, sizes: list[Expr]) -> list[tuple[Slip, Any]]:
    """What the answer becomes when one slip is undone."""
    if _is_too_large(tree := spelled_out(answer)):
        return []
    return _likeliest_first(_variants(tree, lambda node, is_term: (*_changes(node, is_term, sizes), *_additions(node))))


def _variants(node: Node, changes: _Changes, is_term: bool = True) -> list[tuple[Slip, Any]]:
    builders: list[tuple[Slip, Callable[[], Any]]] = [*changes(node, is_term)] if isinstance(node, Expr) else []
    for place, child in enumerate(node.children):
        if _is_open_to_slips(child, node):
            inner = _variants(child, changes, not isinstance(node, ex.Product | ex.Negate | ex.Transpose | ex.Quotient))
            builders += [(slip, partial(_with_child, node, place, changed)) for slip, changed in inner]
    found = []
    for slip, build in builders:
        with suppress(ShapeError):
            found.append((slip, build()))
    return found


def _as_written(node: Node) -> Iterator[Node]:
    """A node that is shared comes once for each of its places."""
    yield node
    for child in node.children:
        yield from _as_written(child)


def _is_open_to_slips(child: Node, parent: Node) -> bool:
    """A changed index or limit can empty a sum, which would match a wrong answer by chance."""
    match parent:
        case ex.Reduce(body=only) | ex.Binomial(top=only):
            return child is only
    return not isinstance(parent, ex.Entry | ex.Derivative | ex.Hessian) and child not in parent.bound


def _with_part(node: Node, part: Node, changed: Node) -> Node:
    return changed if node is part else node.map(lambda child: _with_part(child, part, changed))


def _with_child(node: Node, place: int, changed: Node) -> Node:
    places = count()
    return node.map(lambda child: changed if next(places) == place else child)


def _changes(node: Expr, is_term: bool, sizes: list[Expr]) -> Iterator[_Change]:
    """Slips that are looked for both in the key and in the answer."""
    if is_term and not ex.is_zero(node):
        yield "sign", lambda: -node
        for factor in (ex.as_expr(2), *sizes) if ex.number_in(node) is None and not _is_whole(node) else ():
            yield "factor", partial(ex.multiply, [factor, node])
            yield "factor", partial(ex.Quotient, node, factor)
    match node:
        case ex.Transpose(arg) if node.shape.is_square:
            yield "transpose", lambda: arg
        case ex.Symbol() | ex.Inverse() | ex.Add() | ex.Block() if node.shape.is_square and not node.shape.is_scalar:
            yield "transpose", lambda: node.T
        case ex.Binomial(top, bottom):
            yield "order", lambda: ex.Binomial(bottom, top)
        case ex.Kronecker(left, right):
            yield "order", lambda: ex.Kronecker(right, left)
        case ex.Quotient(top, bottom) if bottom.shape.is_scalar:
            yield "factor", lambda: top
            yield "factor", lambda: ex.Quotient(ex.ONE, bottom)
            yield "factor" if top is ex.ONE else "order", lambda: ex.Quotient(bottom, top)
            if bottom in sizes:
                yield from (("factor", partial(ex.Quotient, top, bottom + step)) for step in (-1, 1))
        case ex.Power(ex.Symbol() | ex.Norm() as base, ex.Number(2)) if base.shape.is_scalar and not is_term:
            yield "factor", lambda: base
        case ex.Product(factors):
            yield from _rearranged(factors)


def _is_whole(node: Expr) -> bool:
    return isinstance(node, ex.Symbol) and node.integer


def _rearranged(factors: tuple[Expr, ...]) -> Iterator[_Change]:
    scalars = [factor for factor in factors if factor.shape.is_scalar]
    chain = [factor for factor in factors if not factor.shape.is_scalar]
    for place, factor in enumerate(factors):
        if factor.shape.is_scalar:
            yield "factor", partial(ex.multiply, factors[:place] + factors[place + 1 :])
    for place in range(len(chain) - 1):
        one, other = chain[place : place + 2]
        # The second pair makes vuᵀ of uvᵀ.
        for pair in ((other, one), *[(other.T, one.T)] * (one.shape.is_column and other.shape.is_row)):
            yield "order", partial(ex.multiply, [*scalars, *chain[:place], *pair, *chain[place + 2 :]])
    if len(chain) > 2:
        yield "order", partial(ex.multiply, [*scalars, *reversed(chain)])


def _omissions(node: Expr) -> Iterator[_Change]:
    match node:
        case ex.Add(terms):
            for place in range(len(terms)):
                yield "missing-term", partial(ex.add, terms[:place] + terms[place + 1 :])
            if len(terms) == 2 and isinstance(terms[1], ex.Negate):
                # Of a − b, the minus sign is lost with a.
                yield "missing-term", partial(ex.add, [terms[1].arg])
        case ex.Product(factors):
            for place, factor in enumerate(factors):
                if factor.shape.is_square and not factor.shape.is_scalar:
                    rest = (*factors[:place], ex.identity(factor.shape.rows), *factors[place + 1 :])
                    yield "missing-term", partial(ex.multiply, rest)


def _additions(node: Expr) -> Iterator[_Change]:
    if isinstance(node, ex.Reduce):
        yield "missing-term", lambda: ex.Reduce(node.operation, node.index, node.lower - 1, node.upper, node.body)
        yield "missing-term", lambda: ex.Reduce(node.operation, node.index, node.lower, node.upper + 1, node.body)
