"""Matrices that code builds in a way of its own. Each states its meaning, as a `Kernel` does."""

from derive.expr import (
    UNIT,
    Basis,
    Block,
    DiagonalMatrix,
    Entry,
    Expr,
    Hadamard,
    Identity,
    Notation,
    Shape,
    Size,
    Symbol,
    Zero,
    as_expr,
    ones,
    sum_over,
)


class Stack(Notation):
    """The matrix whose row `index` is `body`, a scalar or a column. It is computed by a loop."""

    index: Symbol
    size: Size
    body: Expr

    def _define(self) -> Expr:
        return sum_over(self.index, self.size, Basis(self.size, self.index) * self.body.T)

    @property
    def bound(self) -> tuple[Symbol, ...]:
        return (self.index,)


class Window(Notation):
    """The identity without its last row or, with an `offset` of 1, without its first."""

    size: Size
    offset: int

    def _define(self) -> Expr:
        kept, gap = Identity(self.size - 1), Zero(Shape(self.size - 1, UNIT))
        return Block(((gap, kept) if self.offset else (kept, gap),))


class Monomials(Notation):
    """For each row of `matrix`, each scale times the product of the entries at its term's positions, from 0.

    The first term is empty, and each other is an earlier one with a position put in front.
    """

    matrix: Expr
    scales: Expr
    terms: tuple[tuple[int, ...], ...]

    def _shape(self) -> Shape:
        """The definition has a node for each term, and is seldom wanted."""
        return Shape(self.matrix.shape.rows, self.scales.shape.rows)

    def _define(self) -> Expr:
        first = ones(Shape(self.matrix.shape.rows, UNIT))
        columns = [[Entry(self.matrix, None, as_expr(k + 1)) for k in term] for term in self.terms]
        return Block((tuple(Hadamard((first, *factors)) for factors in columns),)) * DiagonalMatrix(self.scales)

    @property
    def runs(self) -> tuple[tuple[int, ...], ...]:
        """(target, source, length, position) for neighbouring terms that are one entry times neighbouring terms."""
        places = {term: place for place, term in reversed(list(enumerate(self.terms)))}
        runs: list[list[int]] = []
        for target, term in enumerate(self.terms[1:], 1):
            source, (start, first, length, position) = places[term[1:]], runs[-1] if runs else (0, 0, 0, -1)
            if (source, term[0]) == (first + length, position) and source < start:
                runs[-1][2] += 1
            else:
                runs.append([target, source, 1, term[0]])
        return tuple(map(tuple, runs))
