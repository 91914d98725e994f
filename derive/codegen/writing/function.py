"""The whole way from a formula to a function: its lowered tree, its lines, and the object that runs them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy

from derive.codegen.effort import room_to_recurse
from derive.codegen.lowering.structure import diagonal_symbols
from derive.codegen.passes import lowered
from derive.codegen.rewriting.by_rows import for_each_row
from derive.codegen.rewriting.preparation import prepared
from derive.codegen.trees.chains import is_small
from derive.codegen.writing.library import namespace
from derive.codegen.writing.names import Names, identifier
from derive.codegen.writing.printer import NumPyPrinter
from derive.codegen.writing.signature import Signature, sides_of
from derive.expr import (
    DiagonalOf,
    Entry,
    Expr,
    Givens,
    Symbol,
    Transpose,
    Vec,
    integer_symbol,
    latex,
    size,
    sizes_in,
    symbol,
)


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    docstring: str
    assignments: tuple[tuple[str, str], ...]
    result: str

    def compiled(self) -> Callable[..., Any]:
        function: Callable[..., Any] = sympy.lambdify(
            [sympy.Symbol(name) for name in self.parameters],
            self.result,
            modules=[namespace()],
            printer=lambda code: code,
            cse=lambda result: (self.assignments, result),
            use_imps=False,
        )
        function.__name__ = function.__qualname__ = self.name
        function.__doc__ = self.docstring
        return function


def _symbols_used(expr: Expr, ready: Expr, givens: Givens) -> list[Symbol]:
    """What the value depends on, in the order of the givens. A noise that is averaged out is not among them."""
    noises = {noise.symbol for noise in givens.noises}
    used = [*(symbol for symbol in expr.symbols if symbol not in noises), *ready.symbols]
    return list(dict.fromkeys([*(symbol for symbol in givens.symbols if symbol in used), *used]))


@room_to_recurse()
def write_function(
    expr: Expr, givens: Givens, name: str, by_rows: Symbol | None = None, *, brief: bool = False
) -> Function:
    """`brief` prefers short routines to the quickest."""
    ready = prepared(expr, givens)
    symbols = list(dict.fromkeys([*_symbols_used(expr, ready, givens), *filter(None, [by_rows])]))
    summary = f"Compute {latex(expr)}." if is_small(expr) else "Compute a long formula."
    if by_rows is None:
        return _function(name, summary, lowered(ready, givens, brief=brief), symbols, givens)
    # The rows are counted by a name that no formula has. The matrix is 2-D even if its rows have one entry.
    matrix = symbol(by_rows.name, size(r"\mathrm{rows}"), by_rows.shape.rows)
    tree = lowered(for_each_row(ready, by_rows, matrix, brief=brief), givens, brief=brief)
    return _function(name, summary, tree, [matrix if s is by_rows else s for s in symbols], givens, matrix)


def _function(
    name: str, summary: str, tree: Expr, symbols: list[Symbol], givens: Givens, by_rows: Symbol | None = None
) -> Function:
    names, diagonals = Names(symbols), diagonal_symbols(givens)
    printer = NumPyPrinter(tree, names, diagonals)
    result, lines = _returned(printer, tree), printer.scopes[0].assignments
    sides = {s: sides_of(s)[:1] if s in diagonals else sides_of(s) for s in symbols if not s.shape.is_scalar}
    before: list[tuple[str, str]] = []
    if by_rows is not None:
        rows, single, results = names.of(by_rows), names.fresh("single"), names.fresh("results")
        sides[by_rows] = list(by_rows.shape)
        before = [(single, f"np.ndim({rows}) < 2"), (rows, f'as_rows("{rows}", {rows})')]
        lines = [*([(rows, f"{rows}[:, 0]")] if by_rows.shape.is_column else []), *lines, (results, result)]
        result = f"{results}[0] if {single} else {results}"
    size_symbols = [integer_symbol(letter.name) for letter in sizes_in(tree, *givens.symbols)]
    sizes_last = sorted(symbols, key=lambda s: s in size_symbols)
    parameters, prologue = Signature(names, diagonals, size_symbols).prologue(sizes_last, sides)
    described = [f"{names.of(p)}: {_described(p, p in diagonals, p is by_rows)}" for p in parameters]
    docstring = "\n\n".join([summary, "\n".join(described)]).strip()
    return Function(identifier(name), tuple(map(names.of, parameters)), docstring, (*before, *prologue, *lines), result)


def _returned(printer: NumPyPrinter, tree: Expr) -> str:
    if tree.shape.is_scalar:
        return printer.format("exact_result({})" if printer.exact else "float({})", tree)
    return printer.format("{:atom}.copy()" if _may_be_view(tree) else "{}", tree)


def _may_be_view(tree: Expr) -> bool:
    """A result must not share memory with an argument."""
    return isinstance(tree.arg if isinstance(tree, Transpose) else tree, Symbol | Entry | Vec | DiagonalOf)


def _described(parameter: Symbol, is_diagonal: bool, is_by_rows: bool) -> str:
    shape = parameter.shape
    if is_by_rows:
        return f"vector of length {shape.cols}, or a matrix with one in each row"
    if shape.is_scalar:
        return "whole number" if parameter.integer else "number"
    if shape.is_vector:
        return f"vector of length {sides_of(parameter)[0]}"
    return f"{shape} diagonal matrix, or its diagonal" if is_diagonal else f"{shape} matrix"
