"""Exponentials with their largest exponent taken out, as in log-sum-exp."""

from collections.abc import Callable
from typing import NamedTuple

from derive.codegen.trees.chains import chain_of, entrywise_product, filled, joined
from derive.codegen.trees.kernel import kernel
from derive.codegen.trees.multiplicative import (
    Factor,
    factors_of,
    has_exponential,
    product_of,
)
from derive.expr import (
    UNIT,
    ZERO,
    Add,
    Apply,
    EntryPower,
    Expr,
    Ones,
    Pairwise,
    Power,
    Product,
    Shape,
    Transpose,
    add,
    is_zero,
    ones,
    zero,
)


class Scaled(NamedTuple):
    """mantissa ⊙ exp(shift), where the mantissa is of modest size."""

    mantissa: Expr
    shift: Expr

    def value(self) -> Expr:
        return self.mantissa if is_zero(self.shift) else entrywise_product([self.mantissa, Apply("exp", self.shift)])


class Exponents:
    """`stable` rewrites the parts that are left as they are here."""

    def __init__(self, stable: Callable[[Expr], Expr]) -> None:
        self.stable = stable

    def scaled(self, expr: Expr) -> Scaled:
        """Take the largest exponent out of a sum, as log-sum-exp does. The shift has the shape of `expr`."""
        if not has_exponential(expr):
            return Scaled(self.stable(expr), zero(expr.shape))
        if (factors := factors_of(expr)) != [Factor(expr)]:
            return self.scaled_product(factors, expr.shape)
        match expr:
            case Apply("exp", x):
                return Scaled(ones(expr.shape), self.stable(x))
            case Transpose(arg):
                return Scaled(*(part.T for part in self.scaled(arg)))
            case Power(base, exponent) | EntryPower(base, exponent):
                (mantissa, shift), exponent = self.scaled(base), self.stable(exponent)
                return Scaled(type(expr)(mantissa, exponent), entrywise_product([exponent, shift]))
            case Add(terms):
                parts = list(map(self.scaled, terms))
                largest = parts[0].shift
                for part in parts[1:]:
                    largest = Pairwise("max", largest, part.shift)
                return Scaled(add(Scaled(mantissa, shift - largest).value() for mantissa, shift in parts), largest)
        return self._scaled_chain(expr)

    def scaled_product(self, factors: list[Factor], shape: Shape) -> Scaled:
        parts = [(self.scaled(factor.base), factor.below) for factor in factors]
        mantissa = product_of([Factor(part.mantissa, below) for part, below in parts])
        shifts = [zero(shape)]
        for part, below in parts:
            shift = filled(-part.shift if below else part.shift, shape)
            if -shift in shifts[1:]:
                shifts.remove(-shift)
            else:
                shifts.append(shift)
        return Scaled(filled(mantissa, shape), add(shifts))

    def _scaled_chain(self, expr: Expr) -> Scaled:
        """In E B, each row of an exponential E is shifted by its own largest exponent."""
        scalars, matrices = chain_of(expr)
        if not has_exponential(matrices[0]):
            mirrored = self._scaled_chain(Product((*scalars, *(matrix.T for matrix in reversed(matrices)))))
            return Scaled(mirrored.mantissa.T, mirrored.shift.T)
        mantissa, shift = self.scaled(matrices[0])
        columns = shift.shape.cols
        largest = shift if shift.shape.is_column else kernel("max", shift.T) if shift.shape.is_row else None
        largest = largest or kernel("row_maxima", shift)
        first = Scaled(mantissa, ZERO if shift.shape.is_column else shift - largest * Ones(Shape(UNIT, columns)))
        rest = map(self.stable, (*scalars, *matrices[1:]))
        return Scaled(joined([first.value(), *rest]), largest * ones(Shape(UNIT, expr.shape.cols)))
