"""Products and inverses. No inverse, diagonal matrix or identity is formed if it can be applied instead.

Each method takes parts of the formula and returns a lowered tree. Only a `value` is lowered already.
"""

from collections.abc import Callable

from derive.codegen.lowering.least_squares import generalised_ending, least_squares_ending, with_weights_exposed
from derive.codegen.lowering.structure import Structures
from derive.codegen.trees.arrays import Window
from derive.codegen.trees.chains import (
    Factors,
    chain_of,
    entrywise_product,
    filled,
    joined,
    outer_split,
    reciprocal,
    scaled,
    terms_of,
    transpose,
    transposed,
)
from derive.codegen.trees.kernel import Kernel, kernel
from derive.expr import (
    ONE,
    UNIT,
    ZERO,
    Basis,
    Entry,
    Expr,
    Identity,
    Inverse,
    Kronecker,
    Ones,
    PseudoInverse,
    Shape,
    Transpose,
    add,
)


class Products:
    def __init__(self, structures: Structures, lower: Callable[[Expr], Expr]) -> None:
        self.structures, self.lower = structures, lower

    def product(self, expr: Expr) -> Expr:
        scalars, matrices = chain_of(expr)
        if not matrices:
            return scaled(map(self.lower, scalars), ONE if expr.shape.is_scalar else Identity(expr.shape.rows))
        return scaled(map(self.lower, scalars), self.chain(matrices))

    def chain(self, matrices: Factors) -> Expr:
        """A chain that ends in a vector is cheapest from that end. Other orders depend on the actual shapes."""
        first, last = matrices[0], matrices[-1]
        if split := outer_split(matrices) or _after_window(matrices):
            return times(self.chain(matrices[:split]), self.chain(matrices[split:]))
        if len(matrices) == 1 and self.inverted(first) is None:
            return self.lower(first)
        if last.shape.is_column and not _is_best_from_the_left(matrices):
            *operators, column = with_weights_exposed(self.structures, matrices)
            return self.applied(tuple(operators), self.lower(column))
        if first.shape.is_row:
            return transpose(self.applied(transposed(matrices[1:]), self.lower(transpose(first))))
        return _multiplied(self.operands(matrices))

    def applied(self, matrices: Factors, value: Expr) -> Expr:
        """The chain times `value`, from right to left."""
        while matrices:
            count, value = self._fitted(matrices, value) or (1, self._applied(matrices[-1], value))
            matrices = matrices[:-count]
        return value

    def _applied(self, matrix: Expr, value: Expr) -> Expr:
        if (diagonal := self.structures.diagonal(matrix)) is not None:
            return _scale_rows(self.lower(diagonal), value)
        if (factored := self.inverted(matrix)) is not None:
            return kernel("solve", factored, value)
        if self.structures.is_applied_by_terms(matrix):
            chains = map(chain_of, terms_of(matrix))
            return add(scaled(map(self.lower, scalars), self.applied(rest, value)) for scalars, rest in chains)
        match matrix:
            case PseudoInverse(A) if _is_matrix(A):
                return kernel("shortest_solution", self.lower(A), value)
            case Window(_, offset):
                return kernel("without_first" if offset else "without_last", value)
            case Kronecker(A, B) if value.shape.is_column and _is_matrix(A) and _is_matrix(B):
                return kernel("kronecker_times", self.lower(A), self.lower(B), value)
        return times(self.lower(matrix), value)

    def _fitted(self, matrices: Factors, value: Expr) -> tuple[int, Expr] | None:
        """If the chain ends in a least-squares operator: how many factors that is, and it times `value`."""
        if generalised := generalised_ending(self.structures, matrices):
            covariance, A, penalty = generalised
            return 3, kernel("generalised_fit", self.factored(covariance), self.lower(A), value, self.lower(penalty))
        if (ending := least_squares_ending(self.structures, matrices)) is None:
            return None
        solution = kernel(ending.routine, self.factored(ending.matrix), value)
        return ending.length, solution if ending.scale is ONE else scaled(
            [reciprocal(self.lower(ending.scale))], solution
        )

    def operands(self, matrices: Factors) -> list[Expr]:
        """The dense matrices and the inverses of a chain, each other factor having been applied to a neighbour."""
        end = len(matrices)
        while end > 1 and (self._is_applied(matrices[end - 1]) or isinstance(matrices[end - 1].T, Window)):
            end -= 1
        operands = [self._operand(matrices[end - 1])]
        if end < len(matrices):
            operands = [transpose(self.applied(transposed(matrices[end:]), transpose(_multiplied(operands))))]
        matrices = matrices[: end - 1]
        while matrices:
            ending = least_squares_ending(self.structures, matrices)
            count = ending.length if ending else 1
            if ending or self._is_applied(matrices[-1]):
                reach = next((k + 1 for k, part in enumerate(operands) if not is_inverse(part)), len(operands))
                operands[:reach] = [self.applied(matrices[-count:], _multiplied(operands[:reach]))]
            else:
                operands.insert(0, self._operand(matrices[-1]))
            matrices = matrices[:-count]
        return operands

    def _is_applied(self, matrix: Expr) -> bool:
        is_diagonal = self.structures.diagonal(matrix) is not None
        return is_diagonal or isinstance(matrix, PseudoInverse | Window) or self.structures.is_applied_by_terms(matrix)

    def _operand(self, matrix: Expr) -> Expr:
        factored = self.inverted(matrix)
        return self.lower(matrix) if factored is None else kernel("inverse", factored)

    def inverted(self, matrix: Expr) -> Expr | None:
        """The factorisation of M, if this is M⁻¹ and not diagonal."""
        if self.structures.diagonal(matrix) is None:
            match matrix:
                case Inverse(arg):
                    return self.factored(arg)
                case Transpose(Inverse(arg)):
                    return self.factored(arg).T
        return None

    def factored(self, matrix: Expr) -> Kernel:
        size = matrix.shape.rows
        if (entries := self.structures.diagonal(matrix)) is not None:
            return kernel("diagonal", self.lower(filled(entries, Shape(size, UNIT))))
        if form := self.structures.gram_form(matrix):
            weights = entrywise_product([form.scale, form.weights])
            return kernel("gram", *map(self.lower, (joined(form.A), form.penalty, weights)))
        diagonal, others = self.structures.split(matrix)
        scalars, matrices = chain_of(others[0])
        split = next((k for k in range(1, len(matrices)) if matrices[k].shape.rows != size), None)
        if split and len(others) == 1 and diagonal is not ZERO:
            U, V = joined([*scalars, *matrices[:split]]), joined(matrices[split:])
            return kernel("woodbury", *map(self.lower, (diagonal, U, V)))
        return kernel("factorize", self.lower(add(others)), self.lower(diagonal))


def times(left: Expr, right: Expr) -> Expr:
    """The product of two values."""
    if left.shape.is_scalar or right.shape.is_scalar:
        return entrywise_product([left, right])
    if left.shape.is_column:
        return kernel("outer", left, right)
    match left, right:
        case Ones(shape), _ if shape.is_row:
            return kernel("sum", right) if right.shape.is_column else kernel("row_sums", right.T).T
        case _, Ones(shape) if shape.is_column:
            return kernel("sum" if left.shape.is_row else "row_sums", left)
        case Transpose(Basis(_, index)), _:
            return Entry(right, index, None)
        case Transpose(matrix), Basis(_, index) if _is_matrix(matrix):
            return Entry(matrix, index, None).T
        case _, Basis(_, index):
            return Entry(left, None, index)
    return kernel("crossprod", right) if left is right.T and _is_matrix(right) else kernel("matmul", left, right)


def _after_window(matrices: Factors) -> int | None:
    """A transposed window is applied to what stands on its left."""
    return next((k + 1 for k in range(1, len(matrices) - 1) if isinstance(matrices[k].T, Window)), None)


def _is_best_from_the_left(matrices: Factors) -> bool:
    """eᵢᵀXw needs only one row of X."""
    return isinstance(matrices[0].T, Basis) and not isinstance(matrices[-1], Basis)


def _multiplied(operands: list[Expr]) -> Expr:
    match operands:
        case [only] if not is_inverse(only):
            return only
        case [Kernel("inverse", (factored,)), right] if not is_inverse(right):
            return kernel("solve", factored, right)
        case [left, right] if not is_inverse(right):
            return times(left, right)
    return kernel("product", *operands)


def _scale_rows(scales: Expr, value: Expr) -> Expr:
    if scales.shape.is_scalar or value.shape.is_column:
        return entrywise_product([scales, value])
    return kernel("scale_rows", scales, value)


def is_inverse(operand: Expr) -> bool:
    return isinstance(operand, Kernel) and operand.name == "inverse"


def _is_matrix(expr: Expr) -> bool:
    return not (expr.shape.is_row or expr.shape.is_column)
