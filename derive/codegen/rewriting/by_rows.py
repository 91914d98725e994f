"""A function of a vector, extended to a matrix with such a vector in each row."""

from typing import Any

from derive.codegen.rewriting.vectorising import Rows, vectorised
from derive.codegen.trees.arrays import Monomials
from derive.codegen.trees.chains import entrywise_product
from derive.codegen.trees.multiplicative import factors_of
from derive.codegen.trees.whole_numbers import counted
from derive.expr import (
    ONE,
    Basis,
    Block,
    DeriveError,
    Expr,
    Power,
    Product,
    Quotient,
    Symbol,
    Transpose,
    fresh_index,
    substitute,
)

_MOST_WRITTEN_OUT = 21
"""In code to paste, a short list of features reads best one by one."""


def for_each_row(expr: Expr, vector: Symbol, matrix: Symbol, *, brief: bool) -> Expr:
    """The matrix whose rows are `expr` at the rows of `matrix`."""
    if not expr.shape.is_column:
        raise DeriveError(f"only a scalar or a vector can be computed row by row, and this is {expr.shape}")
    is_long_list = isinstance(expr, Block) and len(expr.rows) > (_MOST_WRITTEN_OUT if brief else 1)
    if is_long_list and (monomials := _as_monomials(expr.children, vector, matrix)):
        return monomials
    index, count = fresh_index(expr, matrix), matrix.shape.rows
    at_row = substitute(vectorised(expr), {vector: matrix.T * Basis(count, index)})
    return Rows(index, count).stack(at_row)


def _as_monomials(entries: tuple[Any, ...], vector: Symbol, matrix: Symbol) -> Monomials | None:
    """Polynomial features, listed so that each is one multiplication away from an earlier one."""
    scales, terms = list[tuple[Expr]](), dict[tuple[int, ...], None]()
    for entry in entries:
        if (monomial := _monomial(entry, vector)) is None:
            return None
        scale, term = monomial
        if term in terms or (term and term[1:] not in terms):
            return None
        scales.append((scale,))
        terms[term] = None
    return Monomials(matrix, Block(tuple(scales)), tuple(terms))


def _monomial(expr: Expr, vector: Symbol) -> tuple[Expr, tuple[int, ...]] | None:
    """The coefficient, and the positions of the entries that are multiplied."""
    if not expr.shape.is_scalar:
        return None
    coefficient: list[Expr] = []
    positions: list[int] = []
    for base, below in factors_of(expr):
        if vector not in base.symbols:
            coefficient.append(Quotient(ONE, base) if below else base)
            continue
        entry, power = (base.base, counted(base.exponent, 1000)) if isinstance(base, Power) else (base, 1)
        position = _position(entry, vector)
        if below or position is None or power is None:
            return None
        positions += [position] * power
    return entrywise_product(coefficient), tuple(sorted(positions))


def _position(entry: Expr, vector: Symbol) -> int | None:
    match entry:
        case Product((Transpose(Basis(size, index)) | Basis(size, index), of)) if of is vector and size.is_Integer:
            number = counted(index, int(size))
            return number and number - 1
    return 0 if entry is vector else None
