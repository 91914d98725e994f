"""Linear algebra as a numerical analyst would do it. A diagonal or a trace is computed without its matrix."""

from derive.codegen.lowering.products import Products, is_inverse
from derive.codegen.lowering.structure import Structures
from derive.codegen.trees.chains import (
    Factors,
    chain_of,
    entrywise_product,
    filled,
    is_small,
    joined,
    outer_split,
    scaled,
    terms_of,
    transpose,
    transposed,
)
from derive.codegen.trees.kernel import Kernel, as_diagonal_matrix, kernel
from derive.expr import (
    ONE,
    UNIT,
    ZERO,
    Add,
    Determinant,
    DiagonalMatrix,
    DiagonalOf,
    Expr,
    Inverse,
    Kronecker,
    Negate,
    Product,
    Quotient,
    Shape,
    Symbol,
    Trace,
    Transpose,
    add,
    size_expr,
)


class Lowering:
    """In a lowered tree, a `Product` has at most one factor that is not a scalar."""

    def __init__(self, structures: Structures) -> None:
        self.structures, self.products = structures, Products(structures, self.lower)
        self.lowered: dict[Expr, Expr] = {}

    def lower(self, expr: Expr) -> Expr:
        if expr not in self.lowered:
            value = self._lower(expr)
            # Sums and products absorb their like, which would write out a shared one each time that it is used.
            is_sealed = isinstance(value, Add | Negate | Product) and not is_small(expr)
            self.lowered[expr] = kernel("sealed", value) if is_sealed else value
        return self.lowered[expr]

    def _lower(self, expr: Expr) -> Expr:
        if (diagonal := self.structures.diagonal(expr)) is not None:
            return as_diagonal_matrix(self.lower(diagonal), expr.shape.rows)
        match expr:
            case Trace(arg) | Determinant(arg) | DiagonalOf(arg) | DiagonalMatrix(arg) if arg.shape.is_scalar:
                return self.lower(arg)
            case Inverse(arg) if arg.shape.is_scalar:
                return Quotient(ONE, self.lower(arg))
            case Add() if expr.shape.is_square and (parts := self.structures.split(expr))[0] is not ZERO:
                return kernel("add_diagonal", add(map(self.lower, parts[1])), self.lower(parts[0]))
            case Add(terms):
                return add(map(self.lower, terms))
            case Negate(arg):
                return -self.lower(arg)
            case Product() | Inverse():
                return self.products.product(expr)
            case Transpose(arg):
                return transpose(self.lower(arg))
            case DiagonalOf(Symbol()):
                return expr
            case DiagonalOf(arg):
                return add(map(self._diagonal_of_term, terms_of(arg)))
            case Trace(arg):
                return add(map(self._trace_of_term, terms_of(arg)))
            case Determinant(arg) if self.structures.diagonal(arg) is not None:
                return kernel("product_of", self.lower(DiagonalOf(arg)))
            case Kernel("log_det" | "log_abs_det" | "sign_of_det" as name, (matrix,)):
                return kernel(name, self.products.factored(matrix))
        return expr.map(self.lower)

    def _diagonal_of_term(self, term: Expr) -> Expr:
        if (diagonal := self.structures.diagonal(term)) is not None:
            return filled(self.lower(diagonal), Shape(term.shape.rows, UNIT))
        scalars, matrices = chain_of(term)
        ends, middle = self._without_diagonal_ends(matrices)
        return scaled(map(self.lower, scalars), entrywise_product([*ends, self._diagonal_of_chain(middle)]))

    def _without_diagonal_ends(self, matrices: Factors) -> tuple[list[Expr], Factors]:
        """diag(DAE) = d ⊙ diag(A) ⊙ e for diagonal D and E."""
        diagonals = list(map(self.structures.diagonal, matrices))
        dense = [k for k, diagonal in enumerate(diagonals) if diagonal is None]
        ends = diagonals[: dense[0]] + diagonals[dense[-1] + 1 :]
        return [self.lower(end) for end in ends if end is not None], matrices[dense[0] : dense[-1] + 1]

    def _diagonal_of_chain(self, matrices: Factors) -> Expr:
        if split := outer_split(matrices):
            halves = matrices[:split], transposed(matrices[split:])
            return entrywise_product(map(self.products.chain, halves))
        if (forms := self._quadratic_forms(matrices)) is not None:
            return forms
        if len(matrices) == 1 and len(terms_of(matrices[0])) > 1 and is_small(matrices[0]):
            return self.lower(DiagonalOf(matrices[0]))
        match self.products.operands(matrices):
            case [only]:
                return DiagonalOf(only)
            case [left, right] if not (is_inverse(left) or is_inverse(right)):
                return kernel("row_dots", left, right.T)
            case operands:
                return kernel("diagonal_of_product", *operands)

    def _quadratic_forms(self, matrices: Factors) -> Expr | None:
        """The diagonal of B M⁻¹ Bᵀ, if the chain has that form."""
        half = len(matrices) // 2
        left, factored = matrices[:half], self.products.inverted(matrices[half])
        if factored is None or transposed(left) != matrices[half + 1 :]:
            return None
        if not left:
            return kernel("inverse_diagonal", factored)
        B = self.lower(joined(left))
        if isinstance(factored, Kernel) and factored.name == "gram" and factored.arguments[0] is B:
            return kernel("leverage", factored)
        return kernel("quadratic_forms", factored, B)

    def _trace_of_term(self, term: Expr) -> Expr:
        if (diagonal := self.structures.diagonal(term)) is not None:
            entries = self.lower(diagonal)
            return entries * size_expr(term.shape.rows) if entries.shape.is_scalar else kernel("sum", entries)
        if isinstance(term, Kronecker) and term.left.shape.is_square:
            return self.lower(Trace(term.left) * Trace(term.right))
        scalars, matrices = chain_of(term)
        return scaled(map(self.lower, scalars), self._trace_of_chain(matrices))

    def _trace_of_chain(self, matrices: Factors) -> Expr:
        """A trace is the same for each rotation of the chain."""
        rotations = [matrices[k:] + matrices[:k] for k in range(len(matrices))]
        if split := outer_split(matrices):
            return self.lower(joined(rotations[split]))
        for rotation in rotations:
            ends, middle = self._without_diagonal_ends(rotation)
            if (forms := self._quadratic_forms(middle)) is not None:
                return kernel("sum", entrywise_product([*ends, forms]))
        operands = self.products.operands(matrices)
        if len(operands) > 2 or (len(operands) == 2 and any(map(is_inverse, operands))):
            return kernel("trace_of_product", *operands)
        return kernel("sum", self.lower(DiagonalOf(joined(matrices))))
