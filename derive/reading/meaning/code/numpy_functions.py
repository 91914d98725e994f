"""NumPy's and SciPy's functions and methods, by name."""

import ast
from collections.abc import Sequence
from typing import Protocol

from derive.expr import (
    UNIT,
    Add,
    Apply,
    Derived,
    DiagonalMatrix,
    DiagonalOf,
    EntryPower,
    Inverse,
    Kronecker,
    Norm,
    Pairwise,
    Power,
    Product,
    Shape,
    Size,
    as_expr,
    identity,
    number_in,
    ones,
    size_expr,
    zero,
)
from derive.reading.meaning.code.arrays import Array, contracted, flattened, matmul, reshaped, together, transposed
from derive.reading.meaning.formulas.functions import (
    applied,
    is_entrywise,
    on_entries,
    over_entries,
    sample_covariance,
    summed,
)
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import grid, hadamard, needs, scalar, spread, square
from derive.reading.text.spelling import WORDS
from derive.reading.text.syntax import Syntax

_OF_MATRIX = {"inv": 2, "pinv": 2, "sqrtm": 2, "det": 0, "trace": 0, "rank": 0}
"""With the number of axes of the result."""
_ALIASES = {"matrix_rank": "rank", "absolute": "abs", "fabs": "abs", "identity": "eye", "asarray": "array"}
_ALIASES |= {"flatten": "ravel", "amax": "max", "amin": "min", "sigma": "sigmoid"}


class Arguments(Protocol):
    at: Context

    def read(self, node: ast.expr) -> Array: ...
    def lengths(self, node: ast.expr) -> list[Size]: ...


def called(
    reader: Arguments, written: str, nodes: Sequence[ast.expr], options: dict[str, ast.expr], place: Syntax
) -> Array | None:
    """None where the function, or this use of it, is not known."""
    at, name = reader.at, _ALIASES.get(written) or WORDS.get(written, ("", written))[1]
    if not nodes:
        return None
    if name in ("sum", "mean", "norm", "concatenate"):
        return _with_options(reader, name, nodes, options)
    if name in ("var", "std", "cov") and len(nodes) == 1:
        return _spread_of_sample(reader, name, reader.read(nodes[0]), options)
    if options:
        return None
    if (
        name in ("eye", "ones", "zeros")
        and len(nodes) == 1
        and len(lengths := reader.lengths(nodes[0])) < 3 - (name == "eye")
    ):
        shape = Shape(*[*lengths, UNIT][:2])
        value = identity(shape.rows) if name == "eye" else ones(shape) if name == "ones" else zero(shape)
        return Array(value, 2 if name == "eye" else len(lengths), place)
    if name == "einsum" and isinstance(nodes[0], ast.Constant) and isinstance(nodes[0].value, str):
        return contracted(at, nodes[0].value, [reader.read(node) for node in nodes[1:]], place)
    if name == "reshape" and nodes[1:]:
        parts = nodes[1].elts if isinstance(nodes[1], ast.Tuple) else nodes[1:]
        sides = [None if ast.unparse(part) == "-1" else reader.lengths(part)[0] for part in parts]
        return reshaped(at, reader.read(nodes[0]), sides)
    if name in ("hstack", "vstack", "column_stack", "multi_dot") and isinstance(nodes[0], ast.List | ast.Tuple):
        return (
            _joined(at, name, [reader.read(item) for item in nodes[0].elts])
            if nodes[0].elts and not nodes[1:]
            else None
        )
    arrays = [reader.read(node) for node in nodes]
    return _of_one(at, name, *arrays) if len(arrays) == 1 else _of_two(at, name, *arrays) if len(arrays) == 2 else None


def on_each(name: str, array: Array) -> Array:
    return array._replace(expr=on_entries(name, array.expr))


def _of_one(at: Context, name: str, array: Array) -> Array | None:
    value, axes, place = array
    if is_entrywise(name):
        return on_each(name, array)
    if name in _OF_MATRIX:
        if axes != 2:
            raise needs(at, array.piece, f"{name} needs a matrix")
        return Array(applied(at, name, [array.piece], place), _OF_MATRIX[name], place)
    match name, axes:
        case ("array" | "copy", _) | ("float" | "item", 0) | ("transpose", 0 | 1):
            return array
        case ("transpose", 2):
            return array._replace(expr=transposed(value))
        case ("ravel", 1 | 2):
            return flattened(array)
        case ("square", _):
            return array._replace(expr=(EntryPower if axes else Power)(value, as_expr(2)))
        case ("ones_like" | "zeros_like", _):
            return array._replace(expr=(ones if name == "ones_like" else zero)(value.shape))
        case ("diag", 1):
            return Array(DiagonalMatrix(value), 2, place)
        case ("diag" | "diagonal", 2):
            return Array(DiagonalOf(square(at, array.piece, "a diagonal")), 1, place)
        case ("len", 1 | 2):
            return Array(size_expr(value.shape.rows), 0, place)
        case ("softmax" | "logsumexp", 1):
            return Array(Derived(name, value), int(name == "softmax"), place)
        case ("max" | "min" | "prod", 1):
            return Array(over_entries(name, value), 0, place)
        case ("factorial", 0):
            return array._replace(expr=applied(at, name, [array.piece], place))
    return None


def _of_two(at: Context, name: str, left: Array, right: Array) -> Array | None:
    place = left.place
    match name, left.axes, right.axes:
        case ("dot" | "matmul", 1 | 2, 1 | 2) | ("inner" | "vdot", 1, 1):
            return matmul(at, left, right)
        case ("solve", 2, 1 | 2):
            return matmul(at, left._replace(expr=Inverse(square(at, left.piece, "solve"))), right)
        case ("outer", 1, 1):
            return Array(Product((left.expr, transposed(right.expr))), 2, place)
        case ("kron", 1, 1) | ("kron", 2, 2):
            return left._replace(expr=Kronecker(left.expr, right.expr))
        case ("matrix_power", 2, 0) if all(symbol.integer for symbol in right.expr.symbols):
            return left._replace(expr=Power(square(at, left.piece, "a power"), right.expr))
        case ("binom", 0, 0):
            return left._replace(expr=applied(at, name, [left.piece, right.piece], place))
        case ("maximum" | "minimum" | "dot" | "logaddexp", _, _) | ("max" | "min", 0, 0):
            values, axes = together(at, [left, right], "they do not broadcast")
            if name == "logaddexp":
                return Array(Apply("log", Add(spread([Apply("exp", value) for value in values]))), axes, place)
            return Array(hadamard(*values) if name == "dot" else Pairwise(name[:3], *values), axes, place)  # type: ignore[arg-type]
    return None


def _spread_of_sample(reader: Arguments, name: str, array: Array, options: dict[str, ast.expr]) -> Array | None:
    """`var` and `std` divide by the count, and `cov` by one less. `cov` has a variable in each row."""
    is_by_columns = name == "cov" and "rowvar" in options and ast.unparse(options["rowvar"]) == "False"
    if set(options) - {"ddof", "rowvar" * is_by_columns} or array.axes not in ((1, 2) if name == "cov" else (1,)):
        return None
    lost = (
        scalar(reader.at, reader.read(options["ddof"]).piece, "ddof")
        if "ddof" in options
        else as_expr(int(name == "cov"))
    )
    value = sample_covariance(array.expr if is_by_columns or array.axes == 1 else transposed(array.expr), lost)
    return Array(Apply("sqrt", value) if name == "std" else value, 2 * (array.axes - 1), array.place)


def _with_options(
    reader: Arguments, name: str, nodes: Sequence[ast.expr], options: dict[str, ast.expr]
) -> Array | None:
    at, option = reader.at, "ord" if name == "norm" else "axis"
    given = [*nodes[1:], *(value for key, value in options.items() if key == option)]
    keeps_axes = name in ("sum", "mean") and "keepdims" in options and ast.unparse(options["keepdims"]) == "True"
    if len(given) > 1 or set(options) - {option, "keepdims" * keeps_axes}:
        return None
    text = ast.unparse(given[0]).rpartition(".")[2] if given else "None"
    if name == "concatenate":
        arrays = [reader.read(item) for item in getattr(nodes[0], "elts", ())]
        if not arrays or text not in ("None", "0", "1"):
            return None
        return _joined(at, "hstack" if text == "1" or arrays[0].axes == 1 else "vstack", arrays)
    array = reader.read(nodes[0])
    if name == "norm":
        named = {"None": "F" if array.axes == 2 else "", "'fro'": "F", "'nuc'": "*", "inf": "inf"}
        is_named = text in named and not (given and isinstance(given[0], ast.UnaryOp))
        order = named[text] if is_named else scalar(at, reader.read(given[0]).piece, "the order of a norm")
        if array.axes == 2 and array.expr.shape.is_row and text in ("1", "inf"):
            return None
        return Array(Norm(array.expr, order), 0, array.place)  # type: ignore[arg-type]
    written = None if text == "None" else number_in(reader.read(given[0]).expr)
    if not array.axes or (text != "None" and written not in range(-array.axes, array.axes)):
        return None
    axis = None if written is None or array.axes == 1 else int(written) % 2
    value = summed(array.expr, axis, name == "mean")
    if keeps_axes:
        return array._replace(expr=value)
    return Array(transposed(value) if axis == 0 else value, int(axis is not None), array.place)


def stacked(at: Context, items: Sequence[Array], place: Syntax) -> Array:
    """The array of a list of scalars, or of a list of rows."""
    if {item.axes for item in items} not in ({0}, {1}):
        raise at.refusal("a list must hold only scalars or only rows", place)
    return Array(grid(at, [[item.as_row] for item in items]), items[0].axes + 1, place)


def _joined(at: Context, name: str, arrays: Sequence[Array]) -> Array | None:
    place, axes = arrays[0].place, {array.axes for array in arrays}
    if name == "multi_dot":
        product = arrays[0]
        for array in arrays[1:]:
            product = matmul(at, product, array)
        return product
    if name == "vstack":
        return Array(grid(at, [[array.as_row] for array in arrays]), 2, place)
    if name == "hstack" and 2 not in axes:
        return Array(grid(at, [[array.piece] for array in arrays]), 1, place)
    is_valid = name == "column_stack" or axes == {2}
    return Array(grid(at, [[array.piece for array in arrays]]), 2, place) if is_valid else None
