"""Functions of single entries, of rows and of whole numbers."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.kernels.arguments import as_whole


def position(index: Any, size: int) -> int:
    """Where Python finds the entry that mathematics counts from 1."""
    if not 1 <= as_whole("an index", index) <= size:
        raise ValueError(f"an index must be from 1 to {size}, but is {index}")
    return int(index) - 1


def inclusive(lower: Any, upper: Any) -> range:
    return range(as_whole("a lower limit", lower), as_whole("an upper limit", upper) + 1)


def basis_vector(size: int, index: Any) -> np.ndarray:
    return np.eye(1, size, position(index, size))[0]


def reciprocals(diagonal: np.ndarray) -> np.ndarray:
    if not np.all(diagonal):
        raise np.linalg.LinAlgError("the matrix to invert is singular: it is diagonal, with a zero on its diagonal")
    return 1 / diagonal


def norms(A: np.ndarray, order: Any = 2) -> Any:
    """The p-norm of each row, or of one vector. Rows are scaled by their largest entry if a power leaves the range."""
    with np.errstate(over="ignore", under="ignore"):
        sums = np.einsum("...i,...i", A, A) if order == 2 else (np.abs(A) ** order).sum(axis=-1)
    if np.all((sums > 1e-280) & (sums < np.inf)):
        return sums ** (1 / order)
    largest = np.abs(A).max(axis=-1)
    scale = np.where((largest > 0) & (largest < np.inf), largest, 1.0)
    return scale * (np.abs(A / scale[..., None]) ** order).sum(axis=-1) ** (1 / order)


def require_few_digits(what: str, factors: int, each: int | Fraction) -> None:
    """Python's whole numbers never overflow. They fill the memory instead."""
    digits_each = math.log10(max(abs(each.numerator), each.denominator))
    if digits_each and factors > 100_000 / digits_each:
        raise ValueError(f"{what} is too large to compute: it is past the limit of about 100,000 digits")


def power(base: int | Fraction, exponent: int) -> int | Fraction:
    require_few_digits("a power", abs(exponent), base)
    return base**exponent if exponent >= 0 else Fraction(base) ** exponent


def factorial(number: Any) -> int:
    number = as_whole("the argument of a factorial", number, 0)
    require_few_digits("a factorial", number, number)
    return math.factorial(number)


def binomial(top: Any, bottom: Any) -> Any:
    """top (top − 1) ⋯ (top − bottom + 1) / bottom!, exactly unless `top` is a float."""
    bottom = as_whole("the bottom of a binomial coefficient", bottom)
    if bottom < 0:
        return 0
    if isinstance(top, int) and top >= 0:
        require_few_digits("a binomial coefficient", min(bottom, top - bottom), top)
        return math.comb(top, bottom)
    require_few_digits("a binomial coefficient", bottom, abs(Fraction(top)) + bottom)
    exact = math.prod((Fraction(top) - k for k in range(bottom)), start=Fraction(1)) / math.factorial(bottom)
    return float(exact) if isinstance(top, float) else int(exact) if exact.denominator == 1 else exact


def monomials(X: np.ndarray, scales: np.ndarray, runs: tuple[tuple[int, int, int, int], ...]) -> np.ndarray:
    """Scaled monomials of each row of X, the first being 1.

    A run (target, source, length, j) says that `length` monomials from `target` on are xⱼ times those from `source` on.
    """
    features, columns = np.empty((len(scales), len(X))), np.ascontiguousarray(X.T)
    features[0] = 1.0
    reused = max((source + length for _, source, length, _ in runs), default=1)
    # A monomial that no other is built from is scaled at once, in pieces that are still in the cache.
    step = max(1, 30_000 // len(X))
    for target, source, length, j in runs:
        for start in range(0, length, step):
            stop = min(start + step, length)
            np.multiply(
                features[source + start : source + stop], columns[j], out=features[target + start : target + stop]
            )
            if target + stop > reused:
                finished = slice(max(target + start, reused), target + stop)
                features[finished] *= scales[finished, None]
    features[:reused] *= scales[:reused, None]
    return features.T
