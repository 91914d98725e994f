"""A product as its scalars and its chain of matrices, however it was bracketed, negated or transposed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from derive.expr import (
    ONE,
    UNIT,
    Add,
    DiagonalMatrix,
    Expr,
    Hadamard,
    Identity,
    Inverse,
    Negate,
    Node,
    Number,
    Ones,
    Power,
    Product,
    Quotient,
    Shape,
    Transpose,
    as_expr,
    multiply,
    number_in,
    ones,
)

MOST_NODES_TO_OPEN = 300
"""A larger part is computed on its own: opening up definitions that each use the last twice would never end."""


type Factors = tuple[Expr, ...]


class Chain(NamedTuple):
    scalars: tuple[Expr, ...]
    matrices: tuple[Expr, ...]
    """Empty for a scalar or a multiple of the identity."""


def is_small(node: Node) -> bool:
    """Whether the node is small even with every shared part written out."""
    return _written_size(node) <= MOST_NODES_TO_OPEN


def _written_size(node: Node) -> int:
    known = node.__dict__
    if "_written_size" not in known:
        known["_written_size"] = 1 + sum(map(_written_size, node.children))
    return int(known["_written_size"])


@lru_cache(maxsize=1024)
def chain_of(expr: Expr) -> Chain:
    """A 1×1 run inside the chain is moved to the scalars. So a row follows a column at one place at most."""
    scalars: list[Expr] = []
    matrices: list[Expr] = []
    for part in _opened(expr):
        (scalars if part.shape.is_scalar else matrices).append(part)
        start = _start_of_last_run(matrices)
        if start is not None and (start or not expr.shape.is_scalar):
            scalars.append(Product(tuple(matrices[start:])))
            del matrices[start:]
    return Chain(tuple(scalars), tuple(matrices))


def _start_of_last_run(matrices: list[Expr]) -> int | None:
    if not (matrices and matrices[-1].shape.is_column):
        return None
    return next((k for k in reversed(range(len(matrices))) if matrices[k].shape.is_row), None)


def _opened(expr: Expr) -> list[Expr]:
    match expr:
        case Product(factors):
            return [part for factor in factors for part in _parts(factor)]
        case Negate(arg):
            return [as_expr(-1), *_parts(arg)]
        case Quotient(top, bottom) if bottom.shape.is_scalar:
            return [*_parts(top), Quotient(ONE, bottom)]
        case Transpose(arg):
            return list(transposed(_parts(arg)))
        case Power(base, exponent) if not base.shape.is_scalar and is_small(expr):
            if (times := number_in(exponent)) in (-3, -2, -1, 1, 2, 3):
                return _parts(base if times > 0 else Inverse(base)) * abs(int(times))
        case Inverse(arg) if not arg.shape.is_scalar and is_small(arg):
            scalars, matrices = chain_of(arg)
            if scalars and len(matrices) == 1:
                return [*(reciprocal(scalar) for scalar in scalars), Inverse(matrices[0])]
        case Ones(shape) if not shape.is_vector:
            return [Ones(Shape(shape.rows, UNIT)), Ones(Shape(UNIT, shape.cols))]
        case Identity():
            return []
    return [expr]


def _parts(expr: Expr) -> list[Expr]:
    return _opened(expr) if is_small(expr) and not expr.shape.is_scalar else [expr]


def reciprocal(scalar: Expr) -> Expr:
    return scalar.denominator if isinstance(scalar, Quotient) and scalar.numerator is ONE else Quotient(ONE, scalar)


def transposed(factors: Sequence[Expr]) -> tuple[Expr, ...]:
    """The factors of the transposed product."""
    return tuple(map(transpose, reversed(factors)))


def transpose(expr: Expr) -> Expr:
    match expr:
        case DiagonalMatrix():
            return expr
        case Ones(shape):
            return Ones(shape.T)
    return expr.T


def joined(factors: Sequence[Expr]) -> Expr:
    return Product(tuple(factors)) if len(factors) > 1 else factors[0]


def outer_split(matrices: Sequence[Expr]) -> int | None:
    """Where a row follows a column, in a chain that is an outer product."""
    return next((k for k in range(1, len(matrices)) if matrices[k].shape.is_row), None)


def terms_of(expr: Expr) -> list[Expr]:
    """The terms of a sum, with signs, factors and transposes taken inside."""
    if isinstance(expr, Add):
        return [part for term in expr.terms for part in (terms_of(term) if is_small(term) else [term])]
    match expr:
        case Transpose(Add() as inner):
            return [term.T for term in terms_of(inner)]
        case Negate(Add() as inner):
            return [-term for term in terms_of(inner)]
    return [expr]


def scaled(scalars: Iterable[Expr], value: Expr) -> Expr:
    """The value times the scalars, with those of the form 1/c written as a division."""
    above: list[Expr] = []
    below: list[Expr] = []
    for scalar in scalars:
        match scalar:
            case Quotient(top, bottom) if top is ONE:
                below.append(bottom)
            case _:
                above.append(scalar)
    product = multiply([*sorted(above, key=lambda scalar: not isinstance(scalar, Number)), value]) if above else value
    if not below:
        return product
    divisor = multiply(below)
    return -Quotient(product.arg, divisor) if isinstance(product, Negate) else Quotient(product, divisor)


def is_one(expr: Expr) -> bool:
    """Whether every entry is 1."""
    if isinstance(expr, Product) and not expr.shape.is_scalar:
        arrays = [factor for factor in expr.factors if not factor.shape.is_scalar]
        is_outer = len(arrays) == 1 or (len(arrays) == 2 and arrays[0].shape.is_column)
        return is_outer and all(map(is_one, expr.factors))
    return is_one(expr.arg) if isinstance(expr, Transpose) else expr is ONE or isinstance(expr, Ones)


def beside_one(expr: Expr) -> Expr | None:
    """The x of 1 + x."""
    match expr:
        case Add((one, x)) if is_one(one):
            return x
        case Add((x, one)) if is_one(one):
            return x
    return None


def filled(value: Expr, shape: Shape) -> Expr:
    """A scalar in each entry of this shape."""
    return value if value.shape == shape else value * ones(shape)


def entrywise_product(factors: Iterable[Expr]) -> Expr:
    """The product entry by entry, of scalars and of arrays with one shape."""
    scalars: list[Expr] = []
    arrays: list[Expr] = []
    for factor in factors:
        (scalars if factor.shape.is_scalar else arrays).append(factor)
    if not arrays:
        return scaled(scalars, ONE)
    kept = [array for array in arrays if not is_one(array)] or arrays[:1]
    return scaled(scalars, Hadamard(tuple(kept)) if len(kept) > 1 else kept[0])


def entrywise_sum(terms: Sequence[Expr]) -> Expr:
    """The sum entry by entry, of scalars and of arrays with one shape."""
    shape = next((term.shape for term in terms if not term.shape.is_scalar), terms[0].shape)
    return reduce(Expr.__add__, (filled(term, shape) for term in terms))
