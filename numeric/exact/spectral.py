"""Eigenvalues and symmetric roots. Exact matrices may have repeated and zero eigenvalues."""

from flint import acb_mat, arb, arb_mat, fmpq

from numeric.exact.comparison import Truth, definite, vanishes
from numeric.exact.failures import Imprecise, Inconclusive, Undefined
from numeric.exact.matrices import (
    Matrix,
    Real,
    column,
    diagonal,
    filled,
    height,
    identity,
    is_diagonal,
    is_exact,
    mapped,
    middle,
    scaled,
    shape_of,
    zeros,
)
from numeric.exact.scalars import power

# Long rationals allow eigenvalues so close together that isolating them would take minutes.
_SHORT_BITS, _LONGEST_BITS = 128, 600


def eigenvalues(a: Matrix) -> list[Real]:
    """From the largest, with multiplicity. Undefined unless all are real."""
    if is_diagonal(a):
        return sorted((a[i, i] for i in range(a.nrows())), reverse=True)
    if is_exact(a) and (height(a) <= _SHORT_BITS or a != a.transpose()):
        return [value for value, count in _spectrum(a) for _ in range(count)]
    # By Bauer–Fike each eigenvalue is within `distance` of one of `values`, in a chain of at most n such discs.
    values, _, distance = _nearly_diagonalised(a)
    return [value + arb(0, 2 * a.nrows() * distance) for value in sorted(values, reverse=True)]


def symmetric_root(a: Matrix) -> Matrix:
    """The root that is ⪰ 0, as Σ √λ × (the projection onto the eigenspace of λ)."""
    if definite(a, strictly=False) is Truth.FALSE:
        raise Undefined("the root of a matrix that is not positive semidefinite")
    if is_diagonal(a):
        return mapped(lambda x: power(x, fmpq(1, 2)), a)
    if not is_exact(a) or height(a) > _SHORT_BITS:
        return _enclosed_root(a)
    size = a.nrows()
    values = [value for value, _ in _spectrum(a)]
    shifted = [a - scaled(identity(size), value) for value in values]
    root = zeros(size, size)
    for i, value in enumerate(values):
        term = scaled(identity(size), power(value, fmpq(1, 2)))
        for j, other in enumerate(values):
            if j != i:
                term = scaled(term * shifted[j], 1 / (value - other))
        root += term
    return root


def _enclosed_root(a: Matrix) -> Matrix:
    """‖√A − √B‖ ≤ √‖A − B‖ for A, B ⪰ 0."""
    values, basis, distance = _nearly_diagonalised(a)
    root = basis * diagonal([abs(value).sqrt() for value in values]) * basis.transpose()
    return root + filled(*shape_of(a), arb(0, (distance + 2 * abs(min(*values, arb(0)))).sqrt().upper()))


def _spectrum(a: Matrix) -> list[tuple[Real, int]]:
    """The distinct eigenvalues, from the largest, each with its multiplicity."""
    if height(a) > _LONGEST_BITS:
        raise Inconclusive("the eigenvalues of a matrix of such long numbers are not computed")
    spectrum = []
    for factor, count in a.charpoly().factor()[1]:
        if factor.degree() == 1:
            spectrum.append((-factor[0] / factor[1], count))
            continue
        for root, _ in factor.complex_roots():
            # FLINT gives the real roots an imaginary part of exactly 0.
            if not root.imag.is_zero():
                raise Undefined("an eigenvalue is not real")
            spectrum.append((root.real, count))
    spectrum.sort(key=lambda pair: middle(pair[0]), reverse=True)
    if not all(spectrum[i][0] > spectrum[i + 1][0] for i in range(len(spectrum) - 1)):
        raise Imprecise
    return spectrum


def _nearly_diagonalised(a: Matrix) -> tuple[list[Real], Matrix, Real]:
    """Exact values D, an enclosure of an orthogonal Q, and a bound on ‖QᵀAQ − D‖.

    The eigenvectors are only approximate. Gram–Schmidt in intervals and the bound make up for that.
    """
    if vanishes(a - a.transpose()) is Truth.FALSE:
        raise Imprecise("the eigenvalues of an irrational matrix that is not symmetric are not computed")
    centre = arb_mat(a + a.transpose()).mid()
    if not all(x.is_finite() for x in arb_mat(a).entries()):
        raise Imprecise
    axes: list[Matrix] = []
    for entries in acb_mat(centre).eig(right=True, algorithm="approx")[1].real.mid().transpose().tolist():
        axis = column(entries)
        for earlier in axes:
            axis -= earlier * (earlier.transpose() * axis)
        axes.append(axis / (axis.transpose() * axis)[0, 0].sqrt())
    basis = arb_mat([axis.entries() for axis in axes]).transpose()
    turned = basis.transpose() * a * basis
    values = [turned[i, i].mid() for i in range(a.nrows())]
    distance = sum((x.abs_upper() for x in (turned - diagonal(values)).entries()), arb(0)).upper()
    if not distance.is_finite():
        raise Imprecise
    return values, basis, distance
