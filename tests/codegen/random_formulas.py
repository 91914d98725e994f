"""Random formulas, rich in what lowering looks for: Gram matrices, diagonals, sums over rows and exponentials."""

import random

from derive import expr as ex
from derive.expr import SCALAR, UNIT, Shape
from derive.reading import read_givens
from tests.soundness.expressions import SIZES, D, Expressions, N, givens_for


class Formulas(Expressions):
    def __init__(self, rng):
        super().__init__(rng)
        self.indices = []

    def of(self, shape, depth):
        if depth > 0 and self.rng.random() < 0.4:
            forms = [
                self.loop,
                self.loop,
                self.least_squares,
                self.exponential,
                self.shifted,
                self.norm,
                self.projected,
            ]
            return self.rng.choice(forms)(shape, depth - 1)
        return super().of(shape, depth)

    def leaf(self, shape):
        if self.indices and (shape.is_row or shape.is_column) and self.rng.random() < 0.6:
            index, size = self.rng.choice(self.indices)
            row = ex.Basis(size, index).T * super().leaf(Shape(size, shape.rows * shape.cols))
            return row if shape.is_row else row.T
        return super().leaf(shape)

    def loop(self, shape, depth):
        index, size = ex.integer_symbol("ijkl"[len(self.indices) % 4]), self.rng.choice((N, D))
        self.indices.append((index, size))
        body = self.of(shape, depth)
        self.indices.pop()
        operation = self.rng.choice(["sum", "sum", "sum", "product", "max"]) if shape.is_scalar else "sum"
        return ex.Reduce(operation, index, ex.as_expr(self.rng.choice((1, 1, 1, 2))), ex.size_expr(size), body)

    def norm(self, shape, depth):
        """A root of sums of powers, with signs and factors that may spoil it."""
        sums = [self.squares(shape, depth) for _ in range(self.rng.choice((1, 1, 2)))]
        radicand = ex.add(self.rng.choice((ex.ONE, ex.ONE, -ex.ONE, self.leaf(SCALAR))) * each for each in sums)
        return self.rng.choice([ex.Apply("sqrt", radicand), ex.EntryPower(radicand, ex.ONE / self.rng.choice((2, 3)))])

    def squares(self, shape, depth):
        power, size = ex.as_expr(self.rng.choice((2, 2, 3))), self.rng.choice((N, D, UNIT))
        if not shape.is_column:
            return ex.EntryPower(self.of(shape, depth), power)
        rows = self.of(Shape(shape.rows, size), depth)
        gram = rows * rows.T if shape.is_scalar else ex.DiagonalOf(rows * rows.T)
        return self.rng.choice([gram, ex.EntryPower(rows, power) * ex.ones(Shape(size, UNIT))])

    def projected(self, shape, depth):
        """The middle factor is a projection, or merely looks like one."""
        size = self.rng.choice((N, D))
        u, v = self.leaf(Shape(size, UNIT)), self.rng.choice([ex.ones(Shape(size, UNIT)), self.leaf(Shape(size, UNIT))])
        middle = ex.identity(size) - self.rng.choice(
            [u * u.T / (u.T * u), v * v.T / ex.size_expr(size), u * v.T / (v.T * u)]
        )
        return self.of(Shape(shape.rows, size), depth) * middle * self.of(Shape(size, shape.cols), depth)

    def diagonal(self, size):
        entries = self.leaf(Shape(size, UNIT))
        options = [ex.identity(size), self.leaf(SCALAR) * ex.identity(size)]
        return self.rng.choice([*options, ex.DiagonalMatrix(entries), ex.DiagonalMatrix(ex.Apply("exp", entries))])

    def least_squares(self, shape, depth):
        rows = self.rng.choice(SIZES)
        A, W = self.of(Shape(rows, shape.rows), depth - 1), self.diagonal(rows)
        gram = A.T * W * A + self.rng.choice([self.diagonal(shape.rows), ex.zero(Shape(shape.rows, shape.rows))])
        endings = [A.T * W * self.of(Shape(rows, shape.cols), depth), self.of(shape, depth)]
        result = ex.Inverse(gram) * self.rng.choice(endings)
        if shape.is_square and self.rng.random() < 0.3:
            return ex.Apply("log", ex.Determinant(gram)) * result
        return result

    def shifted(self, shape, depth):
        """(D ± M) B, or with the inverse, or the same from the right."""
        if self.rng.random() < 0.3:
            return ex.Transpose(self.shifted(shape.T, depth))
        update = self.product(Shape(shape.rows, shape.rows), depth)
        matrix = self.diagonal(shape.rows) + self.rng.choice([update, -update])
        return ex.Product((self.rng.choice([matrix, ex.Inverse(matrix)]), self.of(shape, depth)))

    def exponential(self, shape, depth):
        a, b = (ex.Apply("exp", self.of(shape, depth - k)) for k in (0, 1))
        total = ex.Apply("exp", self.leaf(Shape(shape.rows, N))) * ex.ones(Shape(N, shape.cols))
        top, bottom = self.rng.choices(
            [a, 1 + a, a + b, a - b, total, 1 - 1 / (1 + b), ex.EntryPower(1 + a, ex.as_expr(3))], k=2
        )
        return self.rng.choice([top / bottom, ex.Apply("log", top), ex.Apply("log", top / bottom)])


def random_formula(seed):
    formulas = Formulas(random.Random(seed))
    expr = formulas.of(formulas.any_shape(), formulas.rng.choice((2, 3)))
    return expr, read_givens(givens_for(expr))
