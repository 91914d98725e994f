"""Logarithms and quotients rewritten so that no part overflows while the whole is in range."""

from derive.codegen.rewriting.exponents import Exponents
from derive.codegen.rewriting.logarithms import Logarithms
from derive.codegen.trees.chains import beside_one, chain_of, entrywise_product, filled, is_one, joined
from derive.codegen.trees.kernel import kernel
from derive.codegen.trees.multiplicative import (
    Factor,
    factors_of,
    has_exponential,
    summed,
)
from derive.expr import (
    Add,
    Apply,
    DiagonalMatrix,
    Expr,
    Hadamard,
    Negate,
    Product,
    Quotient,
    rewrite,
)


def stabilised(expr: Expr) -> Expr:
    return Stabiliser().stable(rewrite(expr, _without_complement))


def _without_complement(node: Expr) -> Expr:
    """1 − p/(p + q) = q/(p + q), which does not cancel where a probability is close to 1."""
    match node:
        case Add((one, Negate(Quotient(part, Add((p, q)) as whole)))) if is_one(one) and has_exponential(whole):
            for this, other in (p, q), (q, p):
                if this is part or (is_one(this) and is_one(part)):
                    return filled(Quotient(other, whole), node.shape)
    return node


def _with_diagonals_merged(product: Product) -> Expr:
    """diag(a) diag(b) = diag(a ⊙ b), which brings together the parts of a quotient that a derivative has split."""
    scalars, matrices = chain_of(product)
    merged: list[Expr] = []
    for matrix in matrices:
        if isinstance(matrix, DiagonalMatrix) and merged and isinstance(previous := merged[-1], DiagonalMatrix):
            merged[-1] = DiagonalMatrix(Hadamard((previous.arg, matrix.arg)))
        else:
            merged.append(matrix)
    return product if len(merged) == len(matrices) else joined([*scalars, *merged])


class Stabiliser:
    """Patterns are matched from the top down, on the formula as it was written."""

    def __init__(self) -> None:
        self.done: dict[Expr, Expr] = {}

    def stable(self, expr: Expr) -> Expr:
        if expr not in self.done:
            self.done[expr] = self._stable(expr)
        return self.done[expr]

    def _stable(self, expr: Expr) -> Expr:
        match expr:
            case Apply("log", arg):
                return Logarithms(self.stable).logarithm(arg, signed=False)
            case Add((Apply("exp", x), Negate(one))) if is_one(one):
                return kernel("expm1", self.stable(x))
            case Add((one, Negate(Apply("exp", x)))) if is_one(one):
                return -kernel("expm1", self.stable(x))
            case Product() if (merged := _with_diagonals_merged(expr)) is not expr:
                return self.stable(merged)
        factors = factors_of(expr)
        if any(factor.below and has_exponential(factor.base) for factor in factors):
            bounded, rest = self._bounded_ratios(factors)
            if any(has_exponential(factor.base) for factor in rest):
                # What is left may be out of range until these have scaled it down.
                bounded, rest = [], factors
            ratio = Exponents(self.stable).scaled_product(rest, expr.shape).value()
            return filled(entrywise_product([ratio, *bounded]), expr.shape)
        return expr.map(self.stable)

    def _bounded_ratios(self, factors: list[Factor]) -> tuple[list[Expr], list[Factor]]:
        """The sigmoids and softmaxes in a product, and its other factors."""
        bounded, rest = list[Expr](), list(factors)
        for factor in (factor for factor in factors if factor.below):
            routine, exponential = "sigmoid", beside_one(factor.base)
            if exponential is None:
                routine, exponential = "softmax", summed(factor.base)
            if not (isinstance(exponential, Apply) and exponential.function == "exp"):
                continue
            if Factor(exponential) in rest:
                rest.remove(Factor(exponential))
                bounded.append(kernel(routine, self.stable(exponential.arg)))
            elif routine == "sigmoid":
                bounded.append(kernel(routine, -self.stable(exponential.arg)))
            else:
                continue
            rest.remove(factor)
        return bounded, rest
