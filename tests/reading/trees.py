"""Random well-shaped trees, with every kind of node that can be printed."""

from fractions import Fraction

import derive.expr as ex
from derive.expr import SCALAR, UNIT, Shape, size
from derive.reading.meaning.state.closing import declaration

N, D = size("n"), size("d")
SHAPES = [Shape(rows, cols) for rows in (UNIT, N, D) for cols in (UNIT, N, D)]
NAMES = {
    SCALAR: ["a", r"\sigma", "w_1", "e"],
    Shape(N, UNIT): ["y", r"\hat{y}"],
    Shape(D, UNIT): ["w", "w^*"],
    Shape(N, D): ["X", "X'"],
    Shape(N, N): ["A", r"\mathbf{B}"],
    Shape(D, D): ["S"],
}
SYMBOLS = {shape: [ex.Symbol(name, shape, False) for name in names] for shape, names in NAMES.items()}
I, J, T = map(ex.integer_symbol, "ijT")
ALL = (*(symbol for symbols in SYMBOLS.values() for symbol in symbols), I, J, T)
GIVEN = (*map(declaration, ALL), r"f: \mathbb{R}^d \to \mathbb{R}", r"y \sim \mathcal{N}(0, I)")


def tree(rng, shape, depth):
    while True:
        try:
            value = rng.choice(_options(rng, shape, depth))() if depth else _leaf(rng, shape)
        except ex.ShapeError:
            continue
        if value.shape == shape:
            return value


def _leaf(rng, shape):
    named = SYMBOLS.get(shape) or [ex.Transpose(symbol) for symbol in SYMBOLS[shape.T]]
    if shape.is_scalar:
        numbers = [ex.Number(Fraction(value)) for value in ("1", "2", "1/2", "0.01")]
        return rng.choice([*named, *numbers, I, T, ex.size_expr(D), 2 * ex.Constant("pi")])
    special = [ex.Zero(shape), ex.Ones(shape)]
    special += [ex.Identity(shape.rows)] * 2 if shape.is_square else []
    special += [ex.Basis(shape.rows, I)] if shape.is_column else []
    return rng.choice([*named, *named, *special])


def _options(rng, shape, depth):
    def part(of=shape):
        return tree(rng, of, rng.randrange(depth))

    inner, other = rng.choice([UNIT, N, D]), rng.choice(SHAPES)
    column, square = Shape(rng.choice([N, D]), UNIT), Shape(inner, inner)
    index, variable = rng.choice([I, J]), rng.choice(ALL[:-3])
    anywhere = [
        lambda: ex.Add((part(), part(), ex.Negate(part()))),
        lambda: ex.Negate(part()),
        lambda: ex.Product((part(Shape(shape.rows, inner)), part(Shape(inner, shape.cols)))),
        lambda: ex.Product((part(SCALAR), part(), part(SCALAR))),
        lambda: ex.Quotient(part(), part(rng.choice([SCALAR, shape]))),
        lambda: ex.Quotient(part(SCALAR), part()),
        lambda: ex.Transpose(part(shape.T)),
        lambda: ex.Power(part(), rng.choice([ex.as_expr(2), ex.as_expr(Fraction(-1, 2)), T, T + 1])),
        lambda: ex.Inverse(part()),
        lambda: ex.PseudoInverse(part(shape.T)),
        lambda: ex.Apply(rng.choice(["exp", "log", "sqrt", "abs", "sign", "floor", "sin", "erf"]), part()),
        lambda: ex.Derived(rng.choice(["sigmoid", "relu", "tanh", "ceil", "softmax"]), part()),
        lambda: ex.Pairwise("max", part(), part(SCALAR)),
        lambda: ex.Reduce(rng.choice(["sum", "sum", "product", "max"]), index, ex.ONE, T, part()),
        lambda: ex.Derivative(part(rng.choice([SCALAR, shape, column])), variable),
        lambda: ex.Expectation(part()),
        lambda: ex.Limit(part(), ALL[0], rng.choice([ex.ZERO, ex.Constant("infinity")]), ""),
        lambda: ex.Hessian(part(SCALAR), rng.choice(SYMBOLS[column])),
        lambda: ex.Optimizer("min", part(SCALAR), (variable,), ()),
        lambda: ex.Covariance(part(column), part(column)),
        lambda: ex.At(ex.Derivative(part(SCALAR), variable), variable, part(variable.shape)),
    ]
    if not shape.is_scalar:
        return [
            *anywhere,
            lambda: ex.Hadamard((part(), part())),
            lambda: ex.EntryPower(part(), part(SCALAR)),
            lambda: ex.Kronecker(part(Shape(shape.rows, UNIT)), part(Shape(UNIT, shape.cols))),
            lambda: ex.DiagonalMatrix(part(column)),
            lambda: ex.DiagonalOf(part(square)),
            lambda: ex.Entry(part(Shape(N, D)), *rng.choice([(index, None), (None, index)])),
        ]
    return [
        *anywhere,
        lambda: rng.choice([ex.Trace, ex.Determinant, ex.Rank])(part(square)),
        lambda: ex.Norm(ex.Vec(part(other)), ""),
        lambda: ex.Norm(part(other), rng.choice(["", "F", "*", "inf", ex.ONE])),
        lambda: ex.Norm(ex.Block(((part(other), part(other)), (part(other), ex.zero(other)))), "F"),
        lambda: ex.Inner(part(other), part(other)),
        lambda: ex.Entry(part(column), rng.choice([index, ex.ONE, index + 1]), None),
        lambda: ex.Entry(part(Shape(N, N)), I, rng.choice([J, ex.ONE])),
        lambda: ex.Binomial(part(), part()),
        lambda: ex.Factorial(part()),
        lambda: ex.Call("f", (part(Shape(D, UNIT)),), SCALAR),
        lambda: rng.choice([ex.Eigenvalue, ex.SingularValue])(part(Shape(N, N)), rng.choice([ex.ONE, J])),
        lambda: ex.Optimum("max", part(), (variable,), (ex.Relation("≤", ex.Norm(variable, "F"), part()),)),
    ]
