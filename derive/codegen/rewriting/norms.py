"""Roots of sums of powers go to routines that scale first, since a power overflows long before its root does."""

from fractions import Fraction
from functools import partial, reduce

from derive.codegen.trees.chains import chain_of, filled, joined, terms_of, transposed
from derive.codegen.trees.kernel import kernel
from derive.codegen.trees.multiplicative import Factor, factors_of, is_nonnegative, product_of, summed
from derive.codegen.trees.whole_numbers import is_exact
from derive.expr import (
    ONE,
    Apply,
    DiagonalOf,
    EntryPower,
    Expr,
    Hadamard,
    Node,
    Ones,
    Power,
    Product,
    Quotient,
    Trace,
    Vec,
    as_expr,
    number_in,
    rewrite,
    size_expr,
    sizes_in,
)

_TWO = as_expr(2)


def with_scaled_norms(expr: Expr) -> Expr:
    return rewrite(expr, lambda node: _as_norm(node) or node)


def _as_norm(node: Node) -> Expr | None:
    match node:
        case Apply("sqrt", radicand):
            return _square_root(radicand)
        case Power(radicand, exponent) | EntryPower(radicand, exponent) if radicand.shape.is_column:
            if number_in(exponent) == Fraction(1, 2):
                return _square_root(radicand) if radicand.shape == node.shape else None
            if isinstance(exponent, Quotient) and exponent.numerator is ONE and exponent.shape.is_scalar:
                return _row_norms(radicand, exponent.denominator)
    return None


def _square_root(radicand: Expr) -> Expr | None:
    terms = terms_of(radicand)
    roots = list(map(_root_of_term, terms))
    if not any(roots) or not all(root or is_nonnegative(term) for root, term in zip(roots, terms, strict=True)):
        return None
    return reduce(partial(kernel, "hypot"), (root or Apply("sqrt", t) for root, t in zip(roots, terms, strict=True)))


def _root_of_term(term: Expr) -> Expr | None:
    """If some of its factors are squares, and the others are sizes or plainly not negative."""
    if root := _root_of_squares(term):
        return root
    roots, rest = list[Factor](), list[Factor]()
    for base, below in factors_of(term):
        root = _root_of_squares(base)
        (roots if root else rest).append(Factor(root or base, below))
    if not roots or not all(is_nonnegative(base) or base in map(size_expr, sizes_in(term)) for base, _ in rest):
        return None
    return filled(product_of([*roots, Factor(Apply("sqrt", product_of(rest)))] if rest else roots), term.shape)


def _root_of_squares(expr: Expr) -> Expr | None:
    if base := _base_of(expr, _TWO):
        return Apply("abs", base)
    match expr:
        case Trace(square) if rows := _gram_factor(square):
            return kernel("norms", Vec(rows).T, _TWO)
        case DiagonalOf(square) if rows := _gram_factor(square):
            return Apply("abs", rows) if rows.shape.is_column else kernel("norms", rows, _TWO)
        case Product() if expr.shape.is_scalar and (rows := _gram_factor(expr)):
            return kernel("norms", rows, _TWO)
    return _row_norms(expr, _TWO)


def _gram_factor(expr: Expr) -> Expr | None:
    """The A of AAᵀ."""
    match expr:
        case Product((left, right)) if left is right.T and not left.shape.is_scalar:
            return left
    scalars, matrices = chain_of(expr)
    half = matrices[: len(matrices) // 2]
    return joined(half) if half and not scalars and matrices[len(half) :] == transposed(half) else None


def _row_norms(sums: Expr, order: Expr) -> Expr | None:
    """The root of the sums of powers along rows."""
    match summed(sums), chain_of(sums):
        case Expr() as column, _:
            base = _base_of(column, order) or (_root_of_squares(column) if order is _TWO else None)
            rows = base and base.T
        case _, ((), (powers, Ones(shape))) if shape.is_column:
            rows = _base_of(powers, order)
        case _, ((), (Ones(), powers, Ones())) if sums.shape.is_scalar:
            base = _base_of(powers, order)
            rows = base and Vec(base).T
        case _:
            return None
    is_even = (number_in(order) or 1) % 2 == 0
    return kernel("norms", rows, order) if rows and (is_even or is_nonnegative(rows)) else None


def _base_of(power: Expr, order: Expr) -> Expr | None:
    """Of a power entry by entry. Whole numbers do not overflow, and are left alone."""
    match power:
        case Power(base, exponent) if exponent is order and base.shape.is_scalar and not is_exact(base):
            return base
        case EntryPower(base, exponent) if exponent is order:
            return base
        case Hadamard((base, other)) if base is other and order is _TWO:
            return base
    return None
