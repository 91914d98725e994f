"""Formulas as NumPy. A formula is written for reading, so it is first rewritten for computing.

`passes` takes a tree through `rewriting` and `lowering`, and `writing` makes code of the result.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from derive.codegen.writing.function import write_function
from derive.codegen.writing.standalone import module_text
from derive.expr import Expr, Givens, Symbol
from derive.reading import read_expression


def lambdify(formula: Any, given: str | Sequence[str] = ()) -> Callable[..., Any]:
    r"""A NumPy function of the symbols that the formula uses. Vectors go in and come out 1-D, and scalars as floats.

    >>> ridge = lambdify(r"(X^T X + \lambda I)^{-1} X^T y", given=["X: n x d", "y: n", r"\lambda > 0"])
    >>> ridge(X=[[1, 0], [0, 1]], y=[4, 8], lam=3)
    array([1., 2.])
    """
    read = read_expression(formula, given)
    return compile_function(read.expr, read.givens)


def compile_function(
    expr: Expr, givens: Givens, name: str = "formula", *, by_rows: Symbol | None = None
) -> Callable[..., Any]:
    """`by_rows` is a vector that may also be passed as a matrix, for a result from each of its rows."""
    return write_function(expr, givens, name, by_rows).compiled()


def module_source(
    formulas: Mapping[str, Expr], givens: Givens, *, docstring: str = "", by_rows: Symbol | None = None
) -> str:
    """A stand-alone module with a function for each formula, and the routines that they call.

    A function whose name is taken by a routine, as `product` is, gets an underscore after it.
    """
    functions = (write_function(expr, givens, name, by_rows, brief=True) for name, expr in formulas.items())
    return module_text(functions, docstring)
