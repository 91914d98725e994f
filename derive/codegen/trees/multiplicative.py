"""An expression as a product and quotient entry by entry, and what its form says about its size and sign."""

from typing import NamedTuple

from derive.codegen.trees.chains import chain_of, entrywise_product, is_one, is_small, joined
from derive.codegen.trees.kernel import Kernel
from derive.expr import (
    ONE,
    UNIT,
    Add,
    Apply,
    Binomial,
    Constant,
    Determinant,
    DiagonalMatrix,
    EntryPower,
    Expr,
    Factorial,
    Hadamard,
    Inverse,
    Negate,
    Ones,
    Power,
    Product,
    Quotient,
    Reduce,
    Shape,
    Transpose,
    as_expr,
    number_in,
    ones,
)


class Factor(NamedTuple):
    base: Expr
    below: bool = False
    """Whether it divides."""


def factors_of(expr: Expr) -> list[Factor]:
    """Each factor is a scalar or has the shape of `expr`. Factors of 1 are left out."""
    match expr:
        case Quotient(top, bottom):
            return _inside(top) + _reciprocal(_inside(bottom))
        case Inverse(arg) if arg.shape.is_scalar:
            return _reciprocal(_inside(arg))
        case Negate(arg) if arg is not ONE:
            return [Factor(as_expr(-1)), *_inside(arg)]
        case Hadamard(parts):
            return [factor for part in parts for factor in _inside(part)]
        case Power(base, exponent) | EntryPower(base, exponent) if _is_entrywise(expr):
            if (times := number_in(exponent)) in (-2, -1, 2) and has_exponential(base):
                return (_inside(base) if times > 0 else _reciprocal(_inside(base))) * abs(int(times))
        case Product():
            return _factors_of_product(expr)
    return [Factor(expr)]


def _factors_of_product(product: Product) -> list[Factor]:
    """diag(v) A is A times v in each column."""
    scalars, matrices = chain_of(product)
    factors = [factor for scalar in scalars for factor in _inside(scalar)]
    match matrices:
        case DiagonalMatrix(column), _, *_ if has_exponential(column):
            across = ones(Shape(UNIT, product.shape.cols))
            factors += [
                Factor(base * across if base.shape.is_vector else base, below) for base, below in _inside(column)
            ]
            return factors + _inside(joined(matrices[1:]))
        case _, *_ if scalars:
            return factors + _inside(joined(matrices))
    return factors if product.shape.is_scalar and not matrices else [Factor(product)]


def _inside(expr: Expr) -> list[Factor]:
    return [] if is_one(expr) else factors_of(expr) if is_small(expr) else [Factor(expr)]


def _reciprocal(factors: list[Factor]) -> list[Factor]:
    return [Factor(base, not below) for base, below in factors]


def product_of(factors: list[Factor]) -> Expr:
    top = entrywise_product(factor.base for factor in factors if not factor.below)
    bottom = entrywise_product(factor.base for factor in factors if factor.below and not is_one(factor.base))
    return top if bottom is ONE else Quotient(top, bottom)


def summed(expr: Expr) -> Expr | None:
    """The vector v of 1ᵀv."""
    if expr.shape.is_scalar:
        match chain_of(expr):
            case (), (Ones(), column):
                return column
            case (), (row, Ones()):
                return row.T
    return None


def has_exponential(expr: Expr) -> bool:
    """Whether an exponential can be factored out, through sums, products and powers."""
    if not is_small(expr):
        return False
    match expr:
        case Apply("exp", _):
            return True
        case Add() | Hadamard() | Negate() | Quotient() | Transpose():
            return any(map(has_exponential, expr.children))  # type: ignore[arg-type]
        case Power(base, _) | EntryPower(base, _):
            return _is_entrywise(expr) and base.shape == expr.shape and has_exponential(base)
        case Product() if (factors := factors_of(expr)) != [Factor(expr)]:
            return any(has_exponential(factor.base) for factor in factors)
        case Product():
            scalars, matrices = chain_of(expr)
            return not scalars and any(map(has_exponential, matrices[:1] + matrices[-1:]))
    return False


def may_overflow(expr: Expr) -> bool:
    """Whether a factor of `expr` may well be out of range while its logarithm is modest."""
    match expr:
        case Determinant() | Factorial() | Binomial() | Kernel("product_of", _) | Reduce("product", _, _, _, _):
            return expr.shape.is_scalar
        case Apply("abs" | "sqrt", arg):
            return may_overflow(arg)
        case Power(base, exponent) | EntryPower(base, exponent) if _is_entrywise(expr):
            return may_overflow(base) or number_in(exponent) is None
    factors = factors_of(expr)
    if factors == [Factor(expr)] or not is_small(expr):
        return has_exponential(expr)
    return any(may_overflow(factor.base) for factor in factors)


def is_nonnegative(expr: Expr) -> bool:
    """Whether its form alone shows that no entry is negative."""
    match expr:
        case Apply("exp" | "abs" | "sqrt", _) | Ones() | Constant() | Factorial():
            return True
        case Add() | Hadamard() | Product() | Quotient() | Transpose() if is_small(expr):
            return all(map(is_nonnegative, expr.children))  # type: ignore[arg-type]
        case Power(base, exponent) | EntryPower(base, exponent) if _is_entrywise(expr):
            power = number_in(exponent)
            return (power is not None and power % 2 != 1) or is_nonnegative(base)
    return (number_in(expr) or -1) > 0


def _is_entrywise(power: Expr) -> bool:
    return isinstance(power, EntryPower) or power.shape.is_scalar
