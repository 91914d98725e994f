"""What a matrix is made of: which are diagonal, and which are a diagonal plus one product."""

from typing import NamedTuple

from derive.codegen.trees.chains import (
    chain_of,
    entrywise_product,
    entrywise_sum,
    is_small,
    outer_split,
    terms_of,
    transposed,
)
from derive.codegen.trees.kernel import kernel
from derive.expr import (
    ONE,
    ZERO,
    Add,
    DiagonalMatrix,
    DiagonalOf,
    EntryPower,
    Expr,
    Givens,
    Identity,
    Inverse,
    Negate,
    Power,
    Product,
    Quotient,
    Relation,
    Structure,
    Symbol,
    Transpose,
    Zero,
    number_in,
    size_expr,
    sizes_in,
)


class GramForm(NamedTuple):
    """scale · Aᵀ diag(weights) A + diag(penalty), with A as its chain of factors."""

    A: tuple[Expr, ...]
    scale: Expr
    weights: Expr
    penalty: Expr


def diagonal_symbols(givens: Givens) -> list[Symbol]:
    """The square matrices that are given as diagonal."""
    given = [fact.arg for fact in givens.facts if isinstance(fact, Structure) and fact.kind == "diagonal"]
    return [arg for arg in given if isinstance(arg, Symbol) and arg.shape.is_square and not arg.shape.is_scalar]


class Structures:
    """A diagonal is a column, or a scalar for that multiple of the identity."""

    def __init__(self, givens: Givens) -> None:
        self.diagonal_symbols = diagonal_symbols(givens)
        self.positive = [size_expr(letter) for letter in sizes_in(*givens.symbols)]
        self.positive += [f.left for f in givens.facts if isinstance(f, Relation) and (f.sign, f.right) == (">", ZERO)]
        self.diagonals: dict[Expr, Expr | None] = {}

    def diagonal(self, matrix: Expr) -> Expr | None:
        """The diagonal of a matrix that has nothing else."""
        if matrix.shape.is_scalar or not matrix.shape.is_square:
            return None
        if matrix not in self.diagonals:
            self.diagonals[matrix] = self._diagonal(matrix)
        return self.diagonals[matrix]

    def _diagonal(self, matrix: Expr) -> Expr | None:
        match matrix:
            case Identity() | Zero():
                return ONE if isinstance(matrix, Identity) else ZERO
            case DiagonalMatrix(column):
                return column
            case Symbol() if matrix in self.diagonal_symbols:
                return DiagonalOf(matrix)
            case Transpose(arg):
                return self.diagonal(arg)
            case Negate(arg) if (entries := self.diagonal(arg)) is not None:
                return -entries
            case Quotient(top, bottom) if bottom.shape.is_scalar and (entries := self.diagonal(top)) is not None:
                return Quotient(entries, bottom)
            case Inverse(arg) if (entries := self.diagonal(arg)) is not None:
                return kernel("reciprocals", entries)
            case Power(base, exponent) if (entries := self.diagonal(base)) is not None:
                return EntryPower(entries, exponent)
            case Add(terms) if parts := self.diagonals_of(terms):
                return entrywise_sum(parts)
            case Product(factors) if parts := self.diagonals_of(factors):
                return entrywise_product(parts)
        return None

    def diagonals_of(self, parts: tuple[Expr, ...]) -> list[Expr] | None:
        found = [part if part.shape.is_scalar else self.diagonal(part) for part in parts]
        return None if None in found else [entries for entries in found if entries is not None]

    def split(self, matrix: Expr) -> tuple[Expr, list[Expr]]:
        """The diagonal terms of a sum, added up, and the other terms."""
        diagonals = [(term, self.diagonal(term)) for term in terms_of(matrix)]
        diagonal = entrywise_sum([ZERO, *(entries for _, entries in diagonals if entries is not None)])
        return diagonal, [term for term, entries in diagonals if entries is None]

    def is_applied_by_terms(self, matrix: Expr) -> bool:
        """Whether a sum such as I − H is better multiplied out than formed."""
        terms = terms_of(matrix)
        if len(terms) == 1 or matrix.shape.is_column or matrix.shape.is_row or not is_small(matrix):
            return False
        is_structured = any(self.diagonal(term) is not None or outer_split(chain_of(term).matrices) for term in terms)
        return (is_structured and matrix.shape.is_square) or any(isinstance(term, Inverse) for term in terms)

    def gram_form(self, matrix: Expr) -> GramForm | None:
        penalty, others = self.split(matrix)
        if len(others) != 1:
            return None
        scalars, matrices = chain_of(others[0])
        for length in range(1, len(matrices) // 2 + 1):
            A, weights = matrices[-length:], self.diagonals_of(matrices[length:-length])
            if weights is not None and transposed(A) == matrices[:length] and not A[0].shape.is_row:
                return GramForm(A, entrywise_product(scalars), entrywise_product(weights), penalty)
        return None

    def is_never_zero(self, scalar: Expr) -> bool:
        """Whether a product of scalars has only numbers, sizes and positive symbols above its line."""
        match scalar:
            case Quotient(top, _) | Negate(top) | Power(top, _):
                return self.is_never_zero(top)
            case Product(factors):
                return all(map(self.is_never_zero, factors))
        return scalar in self.positive or bool(number_in(scalar))
