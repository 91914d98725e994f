"""Logarithms taken factor by factor, so that what they are taken of is never formed."""

from collections.abc import Callable

from derive.codegen.rewriting.exponents import Exponents
from derive.codegen.trees.chains import beside_one, chain_of, entrywise_product, filled, is_one
from derive.codegen.trees.kernel import Kernel, kernel
from derive.codegen.trees.multiplicative import (
    Factor,
    factors_of,
    has_exponential,
    is_nonnegative,
    may_overflow,
    summed,
)
from derive.codegen.trees.whole_numbers import is_exact, is_whole
from derive.expr import (
    ONE,
    Add,
    Apply,
    Binomial,
    Determinant,
    EntryPower,
    Expr,
    Factorial,
    Inverse,
    Pairwise,
    Power,
    Reduce,
    add,
    size_expr,
    zero,
)


class Logarithms:
    """`stable` rewrites the parts that are left as they are here."""

    def __init__(self, stable: Callable[[Expr], Expr]) -> None:
        self.stable, self.scaled = stable, Exponents(stable).scaled

    def logarithm(self, expr: Expr, *, signed: bool) -> Expr:
        """log of `expr`, or of its magnitude if it is `signed`: one of several factors that may be negative."""
        signed = signed and not is_nonnegative(expr)
        if not signed and _hides_its_sign(expr):
            # The second term is 0, or NaN where the logarithm is undefined.
            return self.logarithm(expr, signed=True) + Apply("log", filled(self.sign(expr), expr.shape))
        if may_overflow(expr) and (factors := factors_of(expr)) != [Factor(expr)]:
            logs = [(self.logarithm(factor.base, signed=signed), factor.below) for factor in factors]
            return add([zero(expr.shape), *(filled(-log if below else log, expr.shape) for log, below in logs)])
        match expr:
            case Apply("exp", x):
                return self.stable(x)
            case Apply("abs", arg) if may_overflow(arg):
                return self.logarithm(arg, signed=True)
            case Apply("sqrt", arg) if may_overflow(arg):
                return self.logarithm(arg, signed=False) / 2
            case Power(base, exponent) | EntryPower(base, exponent) if may_overflow(expr):
                if may_overflow(base):
                    return entrywise_product([self.stable(exponent), self.logarithm(base, signed=True)])
                magnitude = self.stable(base if is_nonnegative(base) else Apply("abs", base))
                return kernel("xlogy", self.stable(exponent), magnitude)
            case Determinant(Inverse(matrix)):
                return -self.logarithm(Determinant(matrix), signed=signed)
            case Determinant(matrix) if not matrix.shape.is_scalar:
                return self._log_determinant(matrix, signed)
            case Factorial() | Binomial() if is_exact(expr):
                return kernel("log_of_whole", Apply("abs", expr) if signed else expr)
            case Kernel("product_of", (column,)):
                return kernel("sum", self.logarithm(column, signed=True))
            case Reduce("product", index, lower, upper, body) if body.shape.is_scalar:
                return Reduce("sum", index, lower, upper, self.logarithm(body, signed=True))
        return self._logarithm_of_sum(expr, signed)

    def sign(self, expr: Expr) -> Expr:
        """Taken factor by factor, so that it does not underflow to 0."""
        if is_nonnegative(expr):
            return ONE
        if may_overflow(expr) and (factors := factors_of(expr)) != [Factor(expr)]:
            return entrywise_product(self.sign(factor.base) for factor in factors)
        match expr:
            case Power(base, exponent) | EntryPower(base, exponent) if may_overflow(expr):
                return type(expr)(filled(self.sign(base), base.shape), self.stable(exponent))
            case Determinant(Inverse(matrix)):
                return self.sign(Determinant(matrix))
            case Determinant(matrix) if not matrix.shape.is_scalar:
                return kernel("sign_of_det", self.stable(matrix))
            case Kernel("product_of", (column,)):
                return kernel("product_of", filled(self.sign(column), column.shape))
            case Reduce("product", index, lower, upper, body) if body.shape.is_scalar:
                return Reduce("product", index, lower, upper, self.sign(body))
        value = self.scaled(expr).mantissa
        return Pairwise("min", Pairwise("max", value, -ONE), ONE) if is_whole(value) else Apply("sign", value)

    def _log_determinant(self, matrix: Expr, signed: bool) -> Expr:
        """det(cM) = cⁿ det M, so that a solve with M can share its factorisation."""
        scalars, matrices = chain_of(matrix)
        if scalars and len(matrices) == 1 and all(map(is_nonnegative, scalars)):
            scale = self.logarithm(entrywise_product(scalars), signed=False)
            return size_expr(matrix.shape.rows) * scale + self.logarithm(Determinant(matrices[0]), signed=signed)
        return kernel("log_abs_det" if signed else "log_det", self.stable(matrix))

    def _logarithm_of_sum(self, expr: Expr, signed: bool) -> Expr:
        match summed(expr), expr:
            case Apply("exp", x), _:
                return kernel("logsumexp", self.stable(x))
            case _, Add((a, b)) if all(is_one(term) or _is_exp(term) for term in (a, b)):
                return kernel("logaddexp", self.logarithm(a, signed=False), self.logarithm(b, signed=False))
        if is_one(expr):
            return zero(expr.shape)
        if not (signed or has_exponential(expr)) and (rest := beside_one(expr)) is not None:
            return kernel("log1p", self.stable(rest))
        mantissa, shift = self.scaled(expr)
        return Apply("log", Apply("abs", mantissa) if signed else mantissa) + shift


def _hides_its_sign(expr: Expr) -> bool:
    """Whether its logarithm is taken of several factors' magnitudes, which would not show that it is negative."""
    if is_nonnegative(expr) or not may_overflow(expr):
        return False
    if (factors := factors_of(expr)) != [Factor(expr)]:
        return sum(not is_nonnegative(factor.base) for factor in factors) > 1
    return isinstance(expr, Power | EntryPower | Reduce | Kernel)


def _is_exp(expr: Expr) -> bool:
    return isinstance(expr, Apply) and expr.function == "exp"
