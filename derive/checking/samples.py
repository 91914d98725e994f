"""Values at a few fixed instances of some givens.

They group formulas that are alike, and pick out the claims that are worth verifying. They never make a verdict.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import cycle
from math import isclose

from flint import arb

from derive.checking.evaluation import Budget, Scope
from derive.checking.sampling import Instance, Sampler
from derive.expr import Claim, Conjunction, Expr, Givens, Relation, primitive
from numeric.exact import PRECISIONS, NoValue, precision

type Entries = tuple[float, ...]

_SIZES = ((4, 3, 2, 5), (5, 2, 3, 4), (2, 4, 5, 3), (6, 3, 4, 2))
"""For the whole numbers, in their order. They differ, so that n cannot pass for d."""
_DRAWS = 6
_WORK = 30_000
_ROUNDING = 1e-30


class Probe:
    """Values at one instance. Trees that share parts share the work."""

    def __init__(self, instance: Instance) -> None:
        self._scope: Scope = instance.scope(Budget(_WORK))

    def entries(self, tree: Expr | Claim) -> Entries | None:
        """Those of an equation are the differences of its sides. None where there is no value."""
        self._scope.context.budget.left = _WORK
        try:
            with precision(PRECISIONS[0]):
                values = [self._scope.value(primitive(part)) for part in _parts(tree)]
                numbers = [float(arb(entry)) for value in values for entry in value.entries()]
        except NoValue, KeyError:
            return None
        return tuple(number if abs(number) > _ROUNDING else 0.0 for number in numbers) or None


def _parts(tree: Expr | Claim) -> Iterator[Expr]:
    match tree:
        case Expr():
            yield tree
        case Relation("=", left, right):
            yield left - right
        case Conjunction(parts):
            yield from (expr for part in parts for expr in _parts(part))


def are_close(one: Entries | None, other: Entries | None, *, relative: float = 0, absolute: float = 0) -> bool:
    if one is None or other is None or len(one) != len(other):
        return False
    return all(isclose(a, b, rel_tol=relative + 1e-9, abs_tol=absolute) for a, b in zip(one, other, strict=True))


def _scaled_to_one(entries: Entries) -> Entries:
    """An equation says the same when both sides are scaled."""
    lead = next((entry for entry in entries if entry), 1.0)
    return tuple(entry / lead + 0.0 for entry in entries)


def _least_special(instances: Iterator[Instance | None]) -> Instance | None:
    """The first in which no scalar can pass for another, or for a constant. Where γ is 1, a lost γ does not show."""
    for instance in instances:
        if instance is None:
            break
        scalars = [symbol for symbol in instance.values if symbol.shape.is_scalar and not symbol.integer]
        sizes = {abs(entry) for symbol in scalars for entry in Probe(instance).entries(symbol) or ()}
        if len(sizes - {0, 0.5, 1, 2}) == len(scalars):
            break
    return instance


class Samples:
    def __init__(self, givens: Givens, key: Expr | Claim) -> None:
        self._givens, self._key = givens, key

    @cached_property
    def generic(self) -> list[Instance]:
        return self.drawn(len(_SIZES))

    @cached_property
    def solutions(self) -> list[Instance]:
        """Instances at which the key holds, if it is an equation."""
        return self.drawn(1, self._key) if isinstance(self._key, Claim) else self.generic

    def drawn(self, count: int, *facts: Claim) -> list[Instance]:
        """There are fewer than `count` where the givens are hard to meet."""
        sampler = Sampler(self._givens.with_facts(*facts), *self._givens.symbols, self._key)
        instances = []
        for seed, sizes in zip(range(count), cycle(_SIZES)):
            try:
                wished = {symbol.name: size for symbol, size in zip(sampler.integers, cycle(sizes))}
                instances.append(_least_special(sampler.instance(wished, seed=seed + count * n) for n in range(_DRAWS)))
            except NoValue:
                continue
        return [instance for instance in instances if instance]

    def signature(self, tree: Expr | Claim) -> Entries | None:
        """The entries at all the generic instances. None if too few of them give the tree a value."""
        found = [entries for instance in self.generic if (entries := Probe(instance).entries(tree))]
        if len(found) < len(_SIZES) - 1:
            return None
        joined = tuple(entry for entries in found for entry in entries)
        return joined if isinstance(tree, Expr) else _scaled_to_one(joined)
