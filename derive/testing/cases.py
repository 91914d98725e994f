"""Inputs that meet the givens and are chosen to expose bugs."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product
from random import Random
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from derive.checking.sampling import Instance, Mood, Sampler, awkwardness
from derive.expr import Derivative, Expr, Givens, Node, Reduce, Shape, Symbol, Zero, primitive, sizes_in, walk
from derive.testing.meter import Meter
from numeric.exact import PRECISIONS, Matrix, NoValue, precision
from numeric.exact.families import Source
from numeric.exact.matrices import fraction, matrix, middle, rational, shape_of

_WORK, _WORK_PER_SYMBOL = 200_000, 50
_FEWEST_CASES = 35
_BEYOND_A_BATCH, _BEYOND_A_LARGE_BATCH = 35, 131
_MOST_SMALLER_CASES = 150


class Recipe(NamedTuple):
    """Numbers in a mood, then scaled. Binary fractions keep them exact as floats, and so keep a low rank low."""

    mood: Mood
    arrays: Fraction = Fraction(1)
    scalars: Fraction = Fraction(1)
    last_columns: Fraction = Fraction(1)

    def scaled(self, symbol: Symbol, value: Matrix) -> Matrix:
        if symbol.shape.is_scalar:
            return value * rational(self.scalars)
        rows = [[*row[:-1], row[-1] * rational(self.last_columns)] for row in value.tolist()]
        graded = matrix(*shape_of(value), [x for row in rows for x in row])
        return (value if symbol.shape.is_vector else graded) * rational(self.arrays)


SIMPLEST = Recipe(Mood.TINY)
RECIPES = (
    Recipe(Mood.GENERIC, Fraction(1, 4), Fraction(1, 8)),
    Recipe(Mood.DEGENERATE, scalars=Fraction(3, 4)),
    Recipe(Mood.GENERIC, Fraction(127, 1024), Fraction(16)),
    Recipe(Mood.FRACTIONS),
    Recipe(Mood.GENERIC, Fraction(1, 4), Fraction(1, 512)),
    Recipe(Mood.DEGENERATE, Fraction(1, 2), Fraction(3)),
    Recipe(Mood.GENERIC, Fraction(2)),
)
_EXTREMES = (
    Recipe(Mood.GENERIC, Fraction(1, 2**13), Fraction(1, 2**13)),
    Recipe(Mood.GENERIC, Fraction(2**8), Fraction(2**8)),
    Recipe(Mood.GENERIC, last_columns=Fraction(1, 2**11)),
)


class Cases:
    """Instances of the givens, for testing these expressions."""

    def __init__(self, givens: Givens, *roots: Expr, work: float = math.inf) -> None:
        self.sampler, self.meter = Sampler(givens, *roots, *givens.symbols), Meter(work)
        counts = [symbol.name for root in roots for symbol in root.symbols if symbol.integer]
        letters = [letter.name for letter in sizes_in(*roots)] + [x for x in counts if x in self.sampler.letters]
        declared = [letter.name for letter in sizes_in(*givens.symbols) if letter.name in letters]
        self.letters = list(dict.fromkeys(declared + letters if letters or self.sampler.reals else counts))
        """The sizes that matter or, if all is whole numbers, those."""
        parts = list(walk(*map(primitive, roots)))
        costly = [part for part in parts if _is_costly(part)]
        self.costly = [letter.name for letter in sizes_in(*(Zero(part.shape) for part in costly))]
        self.counts = [count for count in dict.fromkeys(counts) if count not in self.sampler.letters]
        """The whole numbers that are not sizes, and so may be 0."""
        loops = [part for part in parts if isinstance(part, Reduce)]
        is_nested = any(isinstance(part, Reduce) for loop in loops for part in walk(loop.body))
        self.large = _BEYOND_A_BATCH if is_nested or not self.sampler.reals else _BEYOND_A_LARGE_BATCH

    def draw(self, sizes: Mapping[str, int], recipe: Recipe, random: Random) -> Instance | None:
        source = Source(random, recipe.mood, self.sampler.landmarks)
        self.meter.left -= _WORK_PER_SYMBOL * len(self.sampler.symbols)
        try:
            with precision(PRECISIONS[0]), self.meter.budget(_WORK) as budget:
                drawn = self.sampler.draw(source, budget, sizes)
                if drawn is not None and source.mood.is_curious and _has_tiny_entry(drawn):
                    drawn = self.sampler.draw(source.in_mood(Mood.GENERIC), budget, sizes)
                if drawn is None or recipe == Recipe(recipe.mood):
                    return drawn
                # The sampler keeps a scaled value only where it still meets the givens.
                wishes = {s: recipe.scaled(s, drawn.values[s]) for s in self.sampler.reals if not s.integer}
                near = replace(drawn, values={**drawn.values, **wishes})
                return self.sampler.draw(source, budget, {**sizes, **drawn.sizes}, near) or drawn
        except NoValue:
            return None

    def varied(self, random: Random) -> Iterator[Instance | None]:
        """Each kind of shape meets several recipes. Then each size is large once, and each count 0.

        All shapes come before any is repeated, since a costly formula gets only the first cases.
        """
        plan = size_plan(self.letters, random)
        repeats = max(3, math.ceil(_FEWEST_CASES / len(plan)))
        by_shape = list(zip((sizes for sizes in plan for _ in range(repeats)), cycle(RECIPES)))
        draws = [draw for turn in range(repeats) for draw in by_shape[turn::repeats]]
        for letter in self.letters[:4]:
            large = self.large if letter not in self.costly else 8
            draws.append(({**dict.fromkeys(self.letters, 2), letter: large}, RECIPES[0]))
        for count in self.counts[:4]:
            draws.append(({**dict.fromkeys(self.letters, 2), count: 0}, RECIPES[0]))
        return (self.draw(sizes, recipe, random) for sizes, recipe in draws)

    def extreme(self, random: Random) -> Iterator[Instance | None]:
        """Very small values, very large ones, and matrices close to singular: where clips and cut-offs act."""
        sizes = dict.fromkeys(self.letters, 2)
        return (self.draw(sizes, recipe, random) for recipe in 2 * _EXTREMES if self.sampler.reals)

    def smaller_than(self, instance: Instance, random: Random) -> Iterator[Instance | None]:
        """Small whole numbers, from the smallest sizes up to those of `instance`."""
        limits = [instance.sizes.get(letter, 4) for letter in self.letters]
        grid = sorted(islice(product(*(range(1, limit + 1) for limit in limits)), 5000), key=sum)
        tries = max(4, 24 // len(grid))
        for sizes in islice((sizes for sizes in grid for _ in range(tries)), _MOST_SMALLER_CASES):
            yield self.draw(dict(zip(self.letters, sizes, strict=True)), SIMPLEST, random)

    def with_entry(self, instance: Instance, symbol: Symbol, place: int, entry: int) -> Instance | None:
        """The instance with one entry set, if the others can stay as they are or follow it to something simpler."""
        entries = instance.values[symbol].entries()
        if awkwardness(rational(entry)) >= awkwardness(entries[place]):
            return None
        entries[place] = rational(entry)
        near = replace(
            instance, values={**instance.values, symbol: matrix(*shape_of(instance.values[symbol]), entries)}
        )
        with precision(PRECISIONS[0]), self.meter.budget(_WORK) as budget, suppress(NoValue):
            drawn = self.sampler.draw(Source(Random(0), Mood.TINY), budget, instance.whole_numbers, near)
            if drawn and drawn.complexity < instance.complexity:
                return drawn
        return None


def _has_tiny_entry(instance: Instance) -> bool:
    """At λ = 10⁻⁹ a correct solver loses digits in its own steps, which the formula's conditioning does not show."""
    return any(0 < 1000 * abs(x) <= 1 for value in instance.values.values() for x in value.entries())


def _is_costly(part: Node) -> TypeGuard[Expr]:
    """Whether an exact value takes time that grows fast with its sides."""
    return isinstance(part, Expr) and (part.shape.is_square or isinstance(part, Derivative))


def size_plan(letters: Sequence[str], random: Random) -> list[dict[str, int]]:
    """All sizes equal; and each in turn 1, the smallest and the largest."""
    plan = [dict.fromkeys(letters, size) for size in (1, 2, 3, 4)]
    for letter in letters[:4]:
        others = [other for other in letters if other != letter]
        for size, low in (1, 2), (2, 3), (len(letters) + 3, 2):
            spread = random.sample(range(low, low + len(others) + 1), len(others))
            plan.append({letter: size, **dict(zip(others, spread, strict=True))})
    return plan


def entries_of(instance: Instance) -> dict[str, list[Fraction]]:
    return {symbol.name: [fraction(middle(x)) for x in value.entries()] for symbol, value in instance.values.items()}


def as_numpy(rows: Any, shape: Shape, dtype: Any = float) -> Any:
    """A vector is 1-D and a scalar is a Python number."""
    array = np.array(rows, dtype=float).astype(dtype)
    return array.item() if shape.is_scalar else array.ravel() if shape.is_vector else array


def value_of(symbol: Symbol, instance: Instance) -> Any:
    rows = [[float(x) for x in row] for row in instance.values[symbol].tolist()]
    return as_numpy(rows, symbol.shape, int if symbol.integer else float)
