"""Comparisons with no tolerance to tune: values differ when their enclosures are disjoint."""

from collections.abc import Iterable
from enum import IntEnum

from flint import arb, fmpq

from numeric.exact.failures import Imprecise
from numeric.exact.matrices import Matrix, Real, is_diagonal, is_exact

_NARROW = arb(fmpq(1, 2**80))


class Truth(IntEnum):
    """`min` is "and", and `max` is "or".

    Narrow enclosures that overlap are a tie, which makes `=` and `≤` LIKELY, and `≠` and `<` UNLIKELY.
    """

    FALSE = 0
    UNLIKELY = 1
    LIKELY = 2
    TRUE = 3

    @classmethod
    def of(cls, certain: bool) -> Truth:
        return cls.TRUE if certain else cls.FALSE

    @property
    def negated(self) -> Truth:
        return Truth(Truth.TRUE - self)


def is_narrow(x: Real) -> bool:
    return type(x) is not arb or bool(x.is_finite() and x.rad() < _NARROW)


def sign(x: Real) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Imprecise


def vanishes(a: Matrix) -> Truth:
    if is_exact(a):
        return Truth.FALSE if a else Truth.TRUE
    entries = a.entries()
    if any(x > 0 or x < 0 for x in entries):
        return Truth.FALSE
    return _tie([x for x in entries if not x.is_zero()], Truth.LIKELY)


def positive(entries: Iterable[Real], *, strictly: bool) -> Truth:
    """Whether every entry is > 0, or ≥ 0."""
    doubtful = [x for x in entries if not (x > 0 if strictly else x >= 0)]
    if any(x <= 0 if strictly else x < 0 for x in doubtful):
        return Truth.FALSE
    return _tie(doubtful, Truth.UNLIKELY if strictly else Truth.LIKELY)


def definite(a: Matrix, *, strictly: bool) -> Truth:
    """Whether a ≻ 0, or a ⪰ 0.

    The eigenvalues of a symmetric matrix are real, so they are ≥ 0 just when det(tI + a) has no negative coefficient.
    """
    if is_diagonal(a):
        return positive((a[i, i] for i in range(a.nrows())), strictly=strictly)
    symmetric = Truth.TRUE if a.nrows() == 1 else vanishes(a - a.transpose())
    if symmetric is Truth.FALSE:
        return symmetric
    return min(symmetric, positive((-a).charpoly().coeffs(), strictly=strictly))


def _tie(doubtful: list[Real], outcome: Truth) -> Truth:
    if not all(map(is_narrow, doubtful)):
        raise Imprecise
    return outcome if doubtful else Truth.TRUE
