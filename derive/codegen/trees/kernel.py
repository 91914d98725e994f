"""The calls that a formula is lowered to. Each states its meaning, so a lowered tree can be checked like any other."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from derive.codegen.trees.arrays import Stack, Window
from derive.expr import (
    ONE,
    ZERO,
    Apply,
    Derived,
    Determinant,
    DiagonalMatrix,
    DiagonalOf,
    Entry,
    EntryPower,
    Expr,
    Hadamard,
    Inverse,
    Kronecker,
    Notation,
    Product,
    PseudoInverse,
    Reduce,
    Size,
    Trace,
    as_expr,
    fresh_index,
    identity,
    size_expr,
    total,
)
from derive.expr.notation import total_of_rows


class Routine(NamedTuple):
    code: str
    """`{0}` is the first argument, `{0:atom}` the same in brackets if need be, and `{0:matrix}` the same as 2-D."""
    meaning: Callable[..., Expr]
    beside_solvers: str = ""
    """Other code for a function that calls SciPy's LAPACK, and so should keep to SciPy's BLAS."""
    solves: bool = False
    broadcasts: bool = False
    """Whether NumPy repeats a smaller argument by itself."""


class Kernel(Notation):
    """A call of one of `ROUTINES`. A factorisation means the matrix that it factors."""

    name: str
    arguments: tuple[Expr, ...]

    def _define(self) -> Expr:
        return ROUTINES[self.name].meaning(*self.arguments)


def kernel(name: str, *arguments: Expr) -> Kernel:
    return Kernel(name, arguments)


def as_diagonal_matrix(diagonal: Expr, size: Size) -> Expr:
    """A scalar stands for that multiple of the identity."""
    return diagonal * identity(size) if diagonal.shape.is_scalar else DiagonalMatrix(diagonal)


def _chain(*factors: Expr) -> Expr:
    return Product(factors)


def _shifted(M: Expr, diagonal: Expr) -> Expr:
    return M + as_diagonal_matrix(diagonal, M.shape.rows)


def _weighted(gram: Kernel) -> Expr:
    A, _, weights = gram.arguments
    return as_diagonal_matrix(weights, A.shape.rows) * A


def _gram(A: Expr, penalty: Expr, weights: Expr) -> Expr:
    return _shifted(A.T * as_diagonal_matrix(weights, A.shape.rows) * A, penalty)


def _generalised_fit(S: Expr, A: Expr, Y: Expr, penalty: Expr) -> Expr:
    return Inverse(_shifted(A.T * Inverse(S) * A, penalty)) * A.T * Inverse(S) * Y


def _over_entries(operation: str) -> Callable[[Expr], Expr]:
    def meaning(column: Expr) -> Expr:
        index = fresh_index(column)
        return Reduce(operation, index, ONE, size_expr(column.shape.rows), Entry(column, index, None))  # type: ignore[arg-type]

    return meaning


def _row_maxima(M: Expr) -> Expr:
    index = fresh_index(M)
    return Stack(index, M.shape.rows, kernel("max", Entry(M, index, None).T))


def _row_norms(A: Expr, order: Expr) -> Expr:
    return EntryPower(total_of_rows(EntryPower(Apply("abs", A), order)), 1 / order)


def _squared(arg: Expr) -> Expr:
    return Hadamard((arg, arg))


def _log(arg: Expr) -> Expr:
    return Apply("log", arg)


def _exp(arg: Expr) -> Expr:
    return Apply("exp", arg)


# fmt: off
ROUTINES: dict[str, Routine] = {
    "sealed": Routine("{0}", lambda x: x),
    # Products
    "matmul": Routine("{0:signed} @ {1:signed}", _chain, "matmul({0}, {1})"),
    "crossprod": Routine("{0:name}.T @ {0:name}", lambda A: A.T * A, "crossprod({0})"),
    "outer": Routine("np.outer({0}, {1})", _chain),
    "scale_rows": Routine("{0:atom}[:, None] * {1:signed}", lambda v, A: DiagonalMatrix(v) * A),
    "add_diagonal": Routine("add_diagonal({0}, {1})", _shifted),
    "product": Routine("product({all})", _chain, solves=True),
    "diagonal_of_product": Routine("diagonal_of_product({all})", lambda *A: DiagonalOf(Product(A)), solves=True),
    "trace_of_product": Routine("trace_of_product({all})", lambda *A: Trace(Product(A)), solves=True),
    "row_dots": Routine('np.einsum("ij,ij->i", {0}, {1})', lambda A, B: DiagonalOf(A * B.T)),
    "kronecker_times": Routine("kronecker_times({0}, {1}, {2})", lambda A, B, v: Kronecker(A, B) * v, solves=True),
    "without_first": Routine("{0:atom}[1:]", lambda A: Window(A.shape.rows, 1) * A),
    "without_last": Routine("{0:atom}[:-1]", lambda A: Window(A.shape.rows, 0) * A),
    # Factorisations, and what they give
    "factorize": Routine("factorize({all})", _shifted, solves=True),
    "gram": Routine("gram({all})", _gram, solves=True),
    "woodbury": Routine("woodbury({0}, {1:matrix}, {2:matrix})", lambda d, U, V: _shifted(U * V, d), solves=True),
    "diagonal": Routine("Diagonal({0})", DiagonalMatrix),
    "inverse": Routine("Inverse({0})", Inverse),
    "solve": Routine("{0:atom}.solve({1})", lambda M, B: Inverse(M) * B),
    "fit": Routine("{0:atom}.fit({1})", lambda G, Y: Inverse(G) * _weighted(G).T * Y),
    "spread": Routine("{0:atom}.spread({1})", lambda G, Y: _weighted(G) * Inverse(G) * Y),
    "generalised_fit": Routine("generalised_fit({all})", _generalised_fit),
    "fit_coefficients": Routine("fit_coefficients({all})", lambda A, Y, p: Inverse(_gram(A, p, ONE)) * A.T * Y),
    "solve_system": Routine("solve_system({0}, {1})", lambda M, B: Inverse(M) * B),
    "leverage": Routine("{0:atom}.leverage()", lambda G: kernel("quadratic_forms", G, G.arguments[0])),
    "quadratic_forms": Routine("quadratic_forms({0}, {1})", lambda M, B: DiagonalOf(B * Inverse(M) * B.T)),
    "inverse_diagonal": Routine("inverse_diagonal({0})", lambda M: DiagonalOf(Inverse(M))),
    "log_det": Routine("log_det({0})", lambda M: _log(Determinant(M))),
    "log_abs_det": Routine("{0:atom}.slogdet()[1]", lambda M: _log(Apply("abs", Determinant(M)))),
    "sign_of_det": Routine("{0:atom}.slogdet()[0]", lambda M: Apply("sign", Determinant(M))),
    "reciprocals": Routine("reciprocals({0})", lambda v: 1 / v),
    "shortest_solution": Routine("shortest_solution({0}, {1})", lambda A, B: PseudoInverse(A) * B, solves=True),
    "nuclear_norm": Routine("singular_values({0}).sum()", lambda A: Trace((A.T * A) ** Fraction(1, 2)), solves=True),
    # Reductions
    "sum": Routine("{0:atom}.sum()", total),
    "row_sums": Routine("{0:atom}.sum(axis=1)", total_of_rows),
    "row_maxima": Routine("{0:atom}.max(axis=1)", _row_maxima),
    "product_of": Routine("{0:atom}.prod()", _over_entries("product")),
    "max": Routine("{0:atom}.max()", _over_entries("max")),
    "min": Routine("{0:atom}.min()", _over_entries("min")),
    # Functions that neither overflow nor cancel
    "sigmoid": Routine("scipy.special.expit({0})", lambda x: Derived("sigmoid", x)),
    "softmax": Routine("scipy.special.softmax({0})", lambda x: Derived("softmax", x)),
    "logsumexp": Routine("scipy.special.logsumexp({0})", lambda x: Derived("logsumexp", x)),
    "logaddexp": Routine("np.logaddexp({0}, {1})", lambda a, b: _log(_exp(a) + _exp(b)), broadcasts=True),
    "hypot": Routine("np.hypot({0}, {1})", lambda a, b: Apply("sqrt", _squared(a) + _squared(b)), broadcasts=True),
    "norms": Routine("norms({all})", _row_norms),
    "xlogy": Routine("scipy.special.xlogy({0}, {1})", lambda x, y: _log(EntryPower(y, x))),
    "log1p": Routine("np.log1p({0})", lambda x: _log(1 + x)),
    "log_of_whole": Routine("math.log({0})", _log),
    "expm1": Routine("np.expm1({0})", lambda x: _exp(x) - 1),
}
# fmt: on

DEFAULTS: dict[str, tuple[Expr | None, ...]] = {
    "factorize": (None, ZERO),
    "gram": (None, ZERO, ONE),
    "fit_coefficients": (None, None, ZERO),
    "norms": (None, as_expr(2)),
}
"""Trailing arguments with these values are left out of a call."""
