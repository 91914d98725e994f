"""How large a formula may be: how deep, and how long its code would run whatever its arguments."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from derive.checking.evaluation import evaluate
from derive.codegen.trees.whole_numbers import is_exact
from derive.expr import DeriveError, Expr, Node, Number, Power, Product, Quotient, Reduce, Unreadable, walk
from numeric.exact import NoValue

_MOST_TERMS = 1_000_000
_MOST_FACTORS = 20_000
_FURTHER_FRAMES = 4000


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """A pass takes up to ten calls for a level of the tree, and notation adds levels to those that were written."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FURTHER_FRAMES)
    try:
        yield
    except RecursionError:
        raise Unreadable("the formula and its definitions are nested too deeply to compute") from None
    finally:
        sys.setrecursionlimit(limit)


def require_feasible(tree: Expr) -> None:
    if _bottom_up(_terms)(tree) > _MOST_TERMS:
        raise DeriveError(f"the formula loops over too many terms: the limit is {_MOST_TERMS:,}")
    factors = _bottom_up(_factors)
    if any(factors(node) > _MOST_FACTORS and is_exact(node) for node in walk(tree) if isinstance(node, Expr)):
        raise DeriveError(f"a whole number in the formula has too many factors: the limit is {_MOST_FACTORS:,}")


def _bottom_up(count: Callable[[Node, list[int]], int]) -> Callable[[Node], int]:
    @cache
    def total(node: Node) -> int:
        return count(node, [*map(total, node.children)] or [1])

    return total


def _terms(node: Node, inner: list[int]) -> int:
    """How often the innermost loop runs."""
    return max(inner) * _written_length(node)


def _factors(node: Node, inner: list[int]) -> int:
    match node:
        case Product() | Quotient():
            return sum(inner)
        case Power(_, Number(exponent)):
            return inner[0] * abs(int(exponent))
        case Reduce("product"):
            return max(inner) * _written_length(node)
    return max(inner)


def _written_length(node: Node) -> int:
    """A loop whose length depends on the arguments counts once."""
    if not isinstance(node, Reduce):
        return 1
    if (steps := node.upper - node.lower).symbols:
        return 1
    try:
        return max(int(evaluate(steps, {}, {})[0][0]) + 1, 1)
    except NoValue, OverflowError:
        raise DeriveError("the limits of a sum or a product are undefined, or too large") from None
