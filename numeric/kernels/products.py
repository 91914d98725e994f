"""Matrix products, in the order that their actual shapes make cheapest."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import Any

import numpy as np
from scipy.linalg import blas


def matmul(A: np.ndarray, B: np.ndarray) -> Any:
    """A @ B in SciPy's BLAS. NumPy has a thread pool of its own, and the two slow each other down when mixed."""
    if A.ndim == 1:
        return np.einsum("i,i", A, B) if B.ndim == 1 else matmul(B.T, A)
    if not A.size or not B.size:
        return A @ B
    a, flip_a = (A, 0) if A.flags.f_contiguous else (A.T, 1)
    if B.ndim == 1:
        return blas.dgemv(1.0, a, B, trans=flip_a)
    b, flip_b = (B, 0) if B.flags.f_contiguous else (B.T, 1)
    return blas.dgemm(1.0, a, b, trans_a=flip_a, trans_b=flip_b)


def upper_gram(A: np.ndarray, scale: float = 1.0) -> np.ndarray:
    """The upper triangle of scale · AᵀA."""
    return blas.dsyrk(scale, A, trans=1) if A.flags.f_contiguous else blas.dsyrk(scale, A.T)


def crossprod(A: np.ndarray) -> np.ndarray:
    """AᵀA, exactly symmetric and for half the work."""
    upper = upper_gram(A)
    full = upper + upper.T
    np.fill_diagonal(full, upper.diagonal())
    return full


def scale_rows(scale: Any, A: np.ndarray) -> np.ndarray:
    """diag(scale) A."""
    return (scale * A.T).T


def add_diagonal(A: np.ndarray, diagonal: Any) -> np.ndarray:
    """A + diag(diagonal), or A + diagonal · I for a number."""
    total = A.copy(order="K")
    np.fill_diagonal(total, A.diagonal() + diagonal)
    return total


def running_product(matrices: Iterable[np.ndarray], identity: np.ndarray) -> np.ndarray:
    return reduce(np.matmul, matrices, identity)


def kronecker_times(A: np.ndarray, B: np.ndarray, v: np.ndarray) -> np.ndarray:
    """(A ⊗ B) v, which is A V Bᵀ for the matrix V that has v along its rows."""
    return product(A, v.reshape(A.shape[1], B.shape[1]), B.T).ravel()


class Inverse:
    """A factor of a product that is applied by solving, and is formed only if nothing stands beside it."""

    def __init__(self, factored: Any) -> None:
        self.factored, self.shape = factored, (factored.size, factored.size)


def multiply_pair(left: Any, right: Any) -> np.ndarray:
    if isinstance(left, Inverse):
        if isinstance(right, Inverse):
            right = right.factored.solve(np.eye(right.factored.size))
        return left.factored.solve(right)
    return right.factored.T.solve(left.T).T if isinstance(right, Inverse) else matmul(left, right)


def cheapest_order(factors: tuple[Any, ...]) -> Any:
    """The textbook dynamic programme: `plan(i, j)` is the cost of factors[i:j], and where to split them."""
    sizes = [factor.shape[0] for factor in factors] + [factors[-1].shape[1]]

    @cache
    def plan(i: int, j: int) -> tuple[int, int]:
        if len(set(sizes[i : j + 1])) == 1:  # Every order of square factors costs the same.
            return (j - i - 1) * sizes[i] ** 3, i + 1
        splits = ((plan(i, k)[0] + plan(k, j)[0] + sizes[i] * sizes[k] * sizes[j], k) for k in range(i + 1, j))
        return min(splits, default=(0, i))

    return plan


def product(*factors: Any) -> np.ndarray:
    """The product of matrices and inverses."""
    if len(factors) == 1:
        only = factors[0]
        return only.factored.solve(np.eye(only.factored.size)) if isinstance(only, Inverse) else only
    plan = cheapest_order(factors)

    def multiply(i: int, j: int) -> Any:
        split = plan(i, j)[1]
        return factors[i] if j == i + 1 else multiply_pair(multiply(i, split), multiply(split, j))

    return multiply(0, len(factors))


def halves(factors: tuple[Any, ...]) -> list[tuple[int, int]]:
    """For each way to cut a square product in two, the work that its diagonal then takes."""
    plan, end = cheapest_order(factors), len(factors)
    size = factors[0].shape[0]
    return [(plan(0, k)[0] + plan(k, end)[0] + size * factors[k].shape[0], k) for k in range(1, end)]


def diagonal_of_product(*factors: Any) -> np.ndarray:
    """The diagonal alone: entry i is row i of one half times column i of the other."""
    split = min(halves(factors))[1]
    return np.einsum("ij,ji->i", product(*factors[:split]), product(*factors[split:]))


def trace_of_product(*factors: Any) -> Any:
    """A trace is the same for each rotation of the product, so take the cheapest."""
    rotations = [factors[k:] + factors[:k] for k in range(len(factors))]
    return diagonal_of_product(*min(rotations, key=lambda rotation: min(halves(rotation))[0])).sum()
