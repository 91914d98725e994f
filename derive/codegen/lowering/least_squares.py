"""Finding least squares in a chain. An inverse and the factors beside it are more accurate together than apart."""

from typing import Literal, NamedTuple

from derive.codegen.lowering.structure import GramForm, Structures
from derive.codegen.trees.chains import Factors, chain_of, entrywise_product, transpose, transposed
from derive.expr import ZERO, DiagonalMatrix, Expr, Hadamard, Inverse


class Ending(NamedTuple):
    """The last `length` factors are M⁻¹AᵀW ("fit") or WAM⁻¹ ("spread"), for `matrix` M = scale · AᵀWA + P."""

    length: int
    routine: Literal["fit", "spread"]
    matrix: Expr
    scale: Expr


def least_squares_ending(structures: Structures, matrices: Factors) -> Ending | None:
    if (found := _last_gram(structures, matrices)) is None:
        return None
    place, matrix, form = found
    # The routines include the scale, so it is divided out again.
    if form.penalty is not ZERO and not structures.is_never_zero(form.scale):
        return None
    if after := matrices[place + 1 :]:
        is_fit = _weighted_length(structures, after, form) == len(after)
        return Ending(len(after) + 1, "fit", matrix, form.scale) if is_fit else None
    length = _weighted_length(structures, transposed(matrices[:place]), form)
    return None if length is None else Ending(length + 1, "spread", matrix, form.scale)


def _last_gram(structures: Structures, matrices: Factors) -> tuple[int, Expr, GramForm] | None:
    for place, factor in reversed(list(enumerate(matrices))):
        if isinstance(factor, Inverse) and structures.diagonal(factor) is None:
            form = structures.gram_form(factor.arg)
            return (place, factor.arg, form) if form else None
    return None


def _weighted_length(structures: Structures, matrices: Factors, form: GramForm) -> int | None:
    """How many factors at the start of the chain make up AᵀW."""
    if matrices[: len(form.A)] == transposed(form.A):
        for end in range(len(form.A), len(matrices) + 1):
            if (diagonals := structures.diagonals_of(matrices[len(form.A) : end])) is None:
                break
            if entrywise_product(diagonals) is form.weights:
                return end
    return None


def with_weights_exposed(structures: Structures, matrices: Factors) -> Factors:
    """w ⊙ y = diag(w) y, where w are the weights of an inverse in the chain."""
    last, found = matrices[-1], _last_gram(structures, matrices)
    if not (found and isinstance(last, Hadamard) and (weights := found[2].weights) in last.factors):
        return matrices
    others = list(last.factors)
    others.remove(weights)
    return (*matrices[:-1], DiagonalMatrix(weights), entrywise_product(others))


def generalised_ending(structures: Structures, matrices: Factors) -> tuple[Expr, Expr, Expr] | None:
    """The S, A and diagonal P of a chain that ends in (AᵀS⁻¹A + P)⁻¹AᵀS⁻¹."""
    match matrices:
        case *_, Inverse(matrix), A_transposed, Inverse(S) as precision if structures.diagonal(S) is None:
            penalty, others = structures.split(matrix)
            A = transpose(A_transposed)
            if len(others) == 1 and chain_of(others[0]) == ((), (A_transposed, precision, A)):
                return S, A, penalty
    return None
