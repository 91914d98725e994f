"""NumPy's arrays: a vector has one axis, `@` follows that, and everything else broadcasts."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import mul
from typing import NamedTuple

from derive.expr import UNIT, Entry, Expr, Product, Shape, Size, Symbol, Table, Transpose, Vec, fresh_index, sum_over
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import Piece, broadcast, clash, multiplied, needs, stretch
from derive.reading.text.syntax import Syntax


class Array(NamedTuple):
    """An array with one axis is kept as a column."""

    expr: Expr
    axes: int
    place: Syntax

    @property
    def piece(self) -> Piece:
        return Piece(self.expr, self.place)

    @property
    def as_row(self) -> Piece:
        """Beside a matrix, one axis is a row."""
        return Piece(transposed(self.expr), self.place) if self.axes == 1 else self.piece

    def lengths(self, at: Context) -> Sequence[Size]:
        return at.shape(self.expr)[: self.axes]


def as_array(expr: Expr, place: Syntax) -> Array:
    return Array(expr, 0 if expr.shape.is_scalar else 1 if expr.shape.is_column else 2, place)


def transposed(expr: Expr) -> Expr:
    return expr.arg if isinstance(expr, Transpose) else expr if expr.shape.is_scalar else Transpose(expr)


def together(at: Context, arrays: Sequence[Array], problem: str) -> tuple[list[Expr], int]:
    """The arrays, broadcast to one shape, and its number of axes."""
    axes = max(array.axes for array in arrays)
    return broadcast(at, [array.as_row if axes == 2 else array.piece for array in arrays], problem), axes


def matmul(at: Context, left: Array, right: Array) -> Array:
    for operand in (left, right):
        if not operand.axes:
            raise needs(at, operand.piece, "@ needs an array; a scalar is multiplied with *")
    if not at.scope.sizes.unify(left.lengths(at)[-1], right.lengths(at)[0]):
        raise clash(at, left.piece, right.piece, "they cannot be multiplied")
    is_turned = (left.axes, right.axes) == (1, 2)
    parts = [Piece(transposed(right.expr), right.place), left.piece] if is_turned else [left.as_row, right.piece]
    product = multiplied(at, parts)
    if isinstance(product, Product) and isinstance(head := product.factors[0], Product) and not head.shape.is_scalar:
        product = Product((*head.factors, *product.factors[1:]))
    return Array(product, left.axes + right.axes - 2, stretch(left.place, right.place))


def flattened(array: Array) -> Array:
    """NumPy goes row by row."""
    shape = array.expr.shape
    column = array.expr if shape.is_column else transposed(array.expr)
    return Array(column if shape.is_column or shape.is_row else Vec(column), 1, array.place)


def reshaped(at: Context, array: Array, lengths: Sequence[Size | None]) -> Array:
    """A column or a row of all entries. None stands for -1."""
    flat = flattened(array)
    wanted = [length for length in lengths if length is not UNIT]
    if len(wanted) > 1 or len(lengths) > 2:
        raise at.refusal("reshape is read only where it makes a row or a column", array.place)
    if wanted and wanted[0] is not None and not at.scope.sizes.unify_shapes(flat.expr.shape, Shape(wanted[0], UNIT)):
        raise needs(at, array.piece, f"it is reshaped to {wanted[0]} entries")
    is_row = len(lengths) == 2 and lengths[0] is UNIT
    return Array(transposed(flat.expr) if is_row else flat.expr, len(lengths), array.place)


def contracted(at: Context, pattern: str, arrays: Sequence[Array], place: Syntax) -> Array | None:
    """`einsum`. Without an arrow, the letters that occur once are kept, in alphabetical order."""
    if not (match := re.fullmatch(r"([a-zA-Z,]{1,20})(?:->([a-zA-Z]*))?", pattern.replace(" ", ""))):
        return None
    words = match[1].split(",")
    kept = sorted(c for c in "".join(words) if match[1].count(c) == 1) if match[2] is None else list(match[2])
    is_valid = len(kept) == len(set(kept) & set(match[1])) < 3
    if not is_valid or [len(word) for word in words] != [array.axes for array in arrays] or "" in words:
        return None
    indices: dict[str, Symbol] = {}
    lengths: dict[str, Size] = {}
    for word, array in zip(words, arrays, strict=True):
        for letter, length in zip(word, array.lengths(at), strict=True):
            indices.setdefault(letter, fresh_index(*(each.expr for each in arrays), *indices.values()))
            if not at.scope.sizes.unify(lengths.setdefault(letter, length), length):
                raise needs(at, array.piece, f"its axis {letter} has another length elsewhere")
    pairs = zip(words, arrays, strict=True)
    value: Expr = reduce(mul, (Entry(array.expr, indices[word[0]], indices.get(word[1:])) for word, array in pairs))
    for letter in [letter for letter in indices if letter not in kept]:
        value = sum_over(indices[letter], lengths[letter], value)
    if kept:
        sides = [lengths[letter] for letter in kept]
        value = Table(indices[kept[0]], indices[kept[1]] if kept[1:] else None, Shape(*[*sides, UNIT][:2]), value)
    return Array(value, len(kept), place)
