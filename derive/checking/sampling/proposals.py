"""First guesses at a symbol's value. They have the structure that its facts name, and lie within its bounds."""

from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from derive.checking.evaluation import Scope
from derive.checking.evaluation.residuals import MUST_VANISH
from derive.checking.sampling.region import Bound, Region
from derive.expr import Relation
from numeric.exact import Matrix, Real, families
from numeric.exact.families import Family, Mood, Source
from numeric.exact.matrices import fraction, is_exact, mapped, matrix, middle, rational, scalar, shape_of

_ATTEMPTS = 6
_SPREAD = (Mood.GENERIC, Mood.TINY, Mood.FRACTIONS, Mood.SCALED, Mood.UNEVEN)
"""In these moods a value that is within its bounds may still be moved, to be measured from an end."""
_OTHER_MOODS = (Mood.FRACTIONS, Mood.TINY, Mood.DEGENERATE, Mood.SCALED)


class Proposer:
    """`earlier` are the values drawn before this one, which a degenerate sample echoes."""

    def __init__(self, region: Region, scope: Scope, source: Source, earlier: Sequence[Matrix]) -> None:
        self.region, self.scope, self.source, self.earlier = region, scope, source, earlier
        self.shape = scope.context.dimensions(region.symbol.shape)
        self.anchor: Matrix | None = None
        """The bound that the last proposal was built from."""

    def proposals(self, wish: Matrix | None) -> Iterator[Matrix]:
        if wish is not None and shape_of(wish) == self.shape:
            yield self.within_bounds(self._structured(wish), keep=True)
        if self._needs_special_family():
            for family in self._special_families():
                yield self._structured(self._member(family, self.source, self._special_rank()))
        for attempt in range(_ATTEMPTS):
            source = self.source if attempt < 2 else self.source.in_mood(self.source.random.choice(_OTHER_MOODS))
            proposal = self._structured(self._drawn(source))
            yield self.within_bounds(proposal, keep=source.mood not in _SPREAD or source.chance(0.5))

    def _needs_special_family(self) -> bool:
        """Whether an equation is one that no single number can be tuned to meet, such as QᵀQ = I or P² = P."""
        if not self.region.curved_equations:
            return False
        first, *rest = self.region.curved_equations
        return bool(rest) or not (isinstance(first, Relation) and first.left.shape.is_scalar)

    def _special_families(self) -> list[Family]:
        """From the more general to the less, or in any order once a generic sample has had its turn."""
        rows, cols = self.shape
        options = [
            families.orthonormal,
            *(families.SQUARE if rows == cols else ()),
            *families.ANY_SHAPE[1:],
            *families.PLAIN,
        ]
        if self.source.mood is not Mood.GENERIC:
            self.source.random.shuffle(options)
        return options

    def _special_rank(self) -> int:
        full = min(self.shape)
        if self.region.rank or self.source.mood is Mood.SPIKY:
            return self._rank(self.source)
        proper = full > 1 and not self.source.at_edge(0.5)
        return self.source.random.randint(1, full - 1) if proper else self.source.random.randint(0, full)

    def _rank(self, source: Source) -> int:
        full = min(self.shape)
        return min(max(self.scope.whole(self.region.rank), 0), full) if self.region.rank else source.rank(full)

    def _drawn(self, source: Source) -> Matrix:
        region, (rows, cols) = self.region, self.shape
        self.scope.context.budget.spend(6)
        if region.choices:
            return matrix(
                rows, cols, source.random.choices([self.scope.number(x) for x in region.choices], k=rows * cols)
            )
        if region.symbol.integer:
            return matrix(rows, cols, [self._whole_number(source) for _ in range(rows * cols)])
        if region.bounds and rows * cols == 1 and (source.at_edge(0.4) or source.mood.is_plain):
            return self._end_point(source.random.choice(region.bounds), source)
        if region.definite_bounds:
            return self._beyond(source.random.choice(region.definite_bounds), source)
        if region.symbol.shape.is_scalar and source.landmarks and source.mood.is_curious and source.chance(0.3):
            return scalar(source.near_landmark())
        echoes = source.mood.is_curious and source.chance(0.3 if source.mood is Mood.DEGENERATE else 0.08)
        if echoes and (echo := self._echo(source)) is not None:
            return echo
        value = self._member(self._family(source), source, self._rank(source))
        return value * source.scale() if source.mood is Mood.SCALED else value

    def _end_point(self, bound: Bound, source: Source) -> Matrix:
        """On the bound of a scalar or, if it is strict, close to it."""
        (limit,) = self._inner_limits(bound)
        offset = (abs(limit) or fmpq(1)) / source.random.choice((10, 10**4, 10**9)) if bound.is_strict else 0
        return scalar(limit + bound.direction * offset)

    def _member(self, family: Family, source: Source, rank: int) -> Matrix:
        self.scope.context.budget.spend(families.work(family, *self.shape, rank))
        return family(source, *self.shape, rank)

    def _family(self, source: Source) -> Family:
        region, (rows, cols) = self.region, self.shape
        if region.curved_equations and cols == 1 < rows and (source.mood is Mood.GENERIC or source.chance(0.7)):
            # Its norm is rational, and so is the factor that gives it another norm.
            return families.orthonormal
        if source.mood is Mood.SPIKY:
            return families.diagonal_of_rank
        if source.mood is Mood.DECAYING:
            return families.hilbert
        if rows * cols > 1 and (source.at_edge(0.55) or (source.mood is Mood.SCALED and source.chance(0.2))):
            square = (*families.SQUARE, *families.PLAIN_SQUARE) if rows == cols else ()
            return source.random.choice((*families.PLAIN, *families.PLAIN, *families.ANY_SHAPE, *square))
        if "diagonal" in region.patterns:
            return families.diagonal_of_rank
        return families.symmetric if region.symmetric else families.general

    def _whole_number(self, source: Source) -> int:
        if source.mood not in (Mood.SCALED, Mood.UNEVEN, Mood.WIDE):
            # An index is most often wanted: from 1 to a size.
            return source.random.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 0, -1, -2))
        if source.landmarks and source.chance(0.3):
            return int(source.near_landmark().floor())
        return source.random.randint(-12, 12) if source.chance(0.6) else source.random.randint(0, 60)

    def _beyond(self, bound: Bound, source: Source) -> Matrix:
        """The bound, plus or minus a matrix that is ⪰ 0."""
        size = self.shape[0]
        rank = size if bound.is_strict else self._rank(source)
        family = source.random.choice(families.SEMIDEFINITE) if source.at_edge(0.4) else families.semidefinite
        family = families.nonnegative_diagonal if source.mood is Mood.SPIKY else family
        gap = self._member(family, source, rank) * (source.scale() if source.mood is Mood.SCALED else 1)
        self.anchor = self.scope.value(bound.limit)
        return self.anchor + gap * bound.direction

    def _echo(self, source: Source) -> Matrix | None:
        """An earlier value or its transpose: the same, a multiple, or nearly the same."""
        turned = (each for value in self.earlier for each in (value, value, value.transpose()))
        alike = [value for value in turned if shape_of(value) == self.shape and is_exact(value)]
        if not alike:
            return None
        echo = source.random.choice(alike) * source.random.choice((1, 1, 1, -1, -1, 2, -2, fmpq(1, 2)))
        if source.at_edge(0.8):
            return echo
        return echo + families.general(source, *self.shape, min(self.shape)) * fmpq(1, source.random.choice((10, 1000)))

    def _structured(self, value: Matrix) -> Matrix:
        if self.region.symmetric and value != value.transpose():
            value = families.mirrored(value)
        for pattern in self.region.patterns:
            rows, vanishes = value.tolist(), MUST_VANISH[pattern]
            entries = [0 if vanishes(i, j) else x for i, row in enumerate(rows) for j, x in enumerate(row)]
            value = matrix(*self.shape, entries)
        return value

    def within_bounds(self, value: Matrix, *, keep: bool) -> Matrix:
        """Each entry moved into its interval. With `keep`, an entry that is already there stays."""
        if not self.region.bounds:
            return value
        self.scope.context.budget.spend(4 * self.shape[0] * self.shape[1])
        limits = [(bound, self._inner_limits(bound)) for bound in self.region.bounds]
        entries = []
        for position, x in enumerate(value.entries()):
            lower = max((each[position] for bound, each in limits if bound.direction > 0), default=None)
            upper = min((each[position] for bound, each in limits if bound.direction < 0), default=None)
            inside = (lower is None or x >= lower) and (upper is None or x <= upper)
            entries.append(x if inside and keep else self._placed(middle(x), lower, upper, keep))
        placed = matrix(*self.shape, entries)
        return self._structured(placed)

    def _inner_limits(self, bound: Bound) -> list[Real]:
        """Rationals that meet the bound or, if it is strict, lie on it."""
        limits = self.scope.value(bound.limit)
        if self.region.symbol.integer:
            outward = [middle(x) * bound.direction for x in limits.entries()]
            return [fmpq(x.floor() + 1 if bound.is_strict else x.ceil()) * bound.direction for x in outward]
        return list(mapped(lambda x: _short_inside(x, bound.direction), limits).entries())

    def _placed(self, x: Real, lower: Real | None, upper: Real | None, nearest: bool) -> Real:
        """The size of x becomes the distance from an end, so 0 is an end point and a tiny x is close to one."""
        if self.region.symbol.integer:
            start = 0 if nearest else abs(x)
            if lower is None or upper is None:
                return _beside(lower, upper, start)
            return min(lower + start, upper) if x <= upper else max(upper - start, lower)
        if lower is None or upper is None:
            return _beside(lower, upper, abs(x))
        share = abs(x) / (1 + abs(x)) * (upper - lower)
        return lower + share if x > 0 or (x == 0 and self.source.chance(0.5)) else upper - share


def _beside(lower: Real, upper: Real, distance: Real) -> Real:
    """This far inside an interval that has only one end."""
    return upper - distance if lower is None else lower + distance


def _short_inside(limit: Real, direction: int) -> Real:
    """A short rational just inside an irrational limit."""
    if type(limit) is not arb:
        return limit
    inside = middle(limit) + direction * (abs(middle(limit)) / 10**6 + middle(limit.rad()))
    return rational(fraction(inside).limit_denominator(10**9 * int(1 + 1 / abs(inside))))
