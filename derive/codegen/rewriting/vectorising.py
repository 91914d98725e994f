"""Sums over an index as matrix products: Σᵢ yᵢxᵢ is Xᵀy. What cannot be vectorised stays a loop."""

from derive.codegen.trees.arrays import Stack, Window
from derive.codegen.trees.chains import chain_of, entrywise_product, joined, outer_split, scaled, transposed
from derive.codegen.trees.kernel import kernel
from derive.codegen.trees.multiplicative import has_exponential
from derive.expr import (
    ONE,
    UNIT,
    Add,
    Apply,
    Basis,
    Block,
    Derived,
    DiagonalMatrix,
    DiagonalOf,
    EntryPower,
    Expr,
    Hadamard,
    Identity,
    Inverse,
    Negate,
    Node,
    Ones,
    Pairwise,
    Power,
    Product,
    Quotient,
    Reduce,
    Shape,
    Size,
    Symbol,
    Transpose,
    add,
    number_in,
    rewrite,
    size_expr,
    substitute,
    walk,
)


def vectorised(expr: Expr) -> Expr:
    """Inner sums go first, so a double sum is at worst one loop."""
    return rewrite(expr, _without_loop)


def _without_loop(node: Node) -> Node:
    if not isinstance(node, Reduce) or (rows := _rows_of(node)) is None:
        return node
    if node.operation == "sum":
        return rows.total(node.body)
    if not node.body.shape.is_scalar:
        return node
    return kernel("product_of" if node.operation == "product" else node.operation, rows.stack(node.body))


def _rows_of(loop: Reduce) -> Rows | None:
    """For a loop through all the rows of something, or through all but one, as over neighbours in a series."""
    if (first := number_in(loop.lower)) is None or first.denominator != 1:
        return None
    for part in walk(loop.body):
        if isinstance(part, Basis) and part.size is not UNIT and _offset(part.index, loop.index) is not None:
            beyond = _offset(loop.upper, size_expr(part.size))
            if beyond == first - 1 or (beyond == first - 2 and part.size.is_Symbol):
                return Rows(loop.index, part.size + beyond - int(first) + 1, int(first))
    return None


def _offset(expr: Expr, base: Expr) -> int | None:
    """The k of base + k."""
    if isinstance(expr, Add) and base in expr.terms:
        numbers = [number_in(term) for term in expr.terms if term is not base]
        if len(numbers) == len(expr.terms) - 1 and all(k is not None and k.denominator == 1 for k in numbers):
            return int(sum(filter(None, numbers)))
    return 0 if expr is base else None


class Rows:
    """The values that expressions take as `index` runs through `size` whole numbers, starting at `first`."""

    def __init__(self, index: Symbol, size: Size, first: int = 1) -> None:
        self.index, self.size, self.first, self.ones = index, size, first, Ones(Shape(size, UNIT))
        self.stacked: dict[Expr, Expr] = {}

    def varies(self, *parts: Expr) -> bool:
        return any(self.index in part.symbols for part in parts)

    def total(self, body: Expr) -> Expr:
        """Σᵢ bodyᵢ, by Σᵢ cᵢuᵢvᵢᵀ = Uᵀ diag(c) V."""
        if not self.varies(body):
            return size_expr(self.size) * body
        if body.shape.is_column:
            return Product((self.ones.T, self.stack(body))) if body.shape.is_scalar else self._total_column(body)
        if body.shape.is_row:
            return self.total(body.T).T
        if isinstance(body, Add):
            return add(map(self.total, body.terms))
        scalars, matrices = chain_of(body)
        fixed, weights = self._weights(scalars)
        if not self.varies(*matrices):
            rest = joined(matrices or [Identity(body.shape.rows)])
            return Product((*fixed, self.total(entrywise_product(c for c in scalars if self.varies(c))), rest))
        if (split := outer_split(matrices)) is None:
            return Reduce("sum", self.index, ONE, size_expr(self.size), self._from_one(body))
        U, V = self.stack(joined(matrices[:split])), self.stack(joined(transposed(matrices[split:])))
        # The weights stay with an exponential, since they may be what keeps it in range, as in a softmax.
        if has_exponential(U):
            return joined([*fixed, joined([*map(DiagonalMatrix, weights), U]).T, V])
        return joined([*fixed, U.T, joined([*map(DiagonalMatrix, weights), V])])

    def _total_column(self, body: Expr) -> Expr:
        if isinstance(body, Add):
            return add(map(self.total, body.terms))
        scalars, matrices = chain_of(body)
        fixed, weights = self._weights(scalars)
        return joined([*fixed, self.stack(joined(matrices)).T, entrywise_product([*weights, self.ones])])

    def _weights(self, scalars: tuple[Expr, ...]) -> tuple[list[Expr], list[Expr]]:
        """The scalars that are fixed, and the columns of those that vary."""
        return [c for c in scalars if not self.varies(c)], [self.stack(c) for c in scalars if self.varies(c)]

    def stack(self, expr: Expr) -> Expr:
        """A row for each value of a scalar or a column."""
        if expr not in self.stacked:
            self.stacked[expr] = self._stack(expr) or Stack(self.index, self.size, self._from_one(expr))
        return self.stacked[expr]

    def _from_one(self, expr: Expr) -> Expr:
        return substitute(expr, {self.index: self.index + (self.first - 1)})

    def _stack(self, expr: Expr) -> Expr | None:
        if not self.varies(expr):
            return Product((self.ones, expr.T))
        match expr:
            case Basis(size, index) if (offset := _offset(index, self.index)) is not None:
                skipped = self.first + offset - 1
                if size == self.size and not skipped:
                    return Identity(size)
                return Window(size, skipped) if size == self.size + 1 and skipped in (0, 1) else None
            case Add() | Negate() | Hadamard() | Apply() | Derived():
                return expr.map(self.stack)
            case Quotient() | EntryPower() | Pairwise():
                return expr.map(lambda operand: self._operand(operand, expr.shape))
            case Power(base, exponent):
                return EntryPower(self._operand(base, expr.shape), self._operand(exponent, expr.shape))
            case Inverse(arg):
                return Quotient(ONE, self.stack(arg))
            case Block(rows) if len(rows[0]) == 1:
                return Block((tuple(self.stack(part) for (part,) in rows),))
            case Transpose(Add() | Hadamard() | Apply() | Derived() | Quotient() | EntryPower() | Pairwise() as row):
                return self.stack(row.map(lambda operand: operand.T))
            case Product() | Transpose():
                return self._product(expr)
        return None

    def _operand(self, operand: Expr, shape: Shape) -> Expr:
        """An operand of an entrywise operation, which may be a scalar beside a column."""
        if not operand.shape.is_scalar:
            return self.stack(operand)
        if not self.varies(operand):
            return operand
        return self.stack(operand) if shape.is_scalar else Product((self.stack(operand), Ones(shape.T)))

    def _product(self, expr: Expr) -> Expr | None:
        scalars, matrices = chain_of(expr)
        if matrices == (expr,):
            return None
        rest = self._chain(matrices) if matrices else self.ones
        if rest is None:
            return None
        fixed, weights = self._weights(scalars)
        if expr.shape.is_scalar:
            return scaled(fixed, entrywise_product([*weights, rest]))
        return joined([*fixed, *map(DiagonalMatrix, weights), rest])

    def _chain(self, matrices: tuple[Expr, ...]) -> Expr | None:
        """The rows of Mvᵢ are VMᵀ, and the values of uᵢᵀMvᵢ are the diagonal of UMVᵀ."""
        first, last = matrices[0], matrices[-1]
        if not self.varies(*matrices[:-1]):
            return joined([self.stack(last), *transposed(matrices[:-1])])
        if isinstance(first, DiagonalMatrix):
            return Hadamard((self.stack(first.arg), self.stack(joined(matrices[1:]))))
        if not first.shape.is_row or self.varies(*matrices[1:-1]):
            return None
        if not self.varies(last):
            return joined([self.stack(first.T), *matrices[1:]])
        return DiagonalOf(joined([self.stack(first.T), *matrices[1:-1], self.stack(last).T]))
