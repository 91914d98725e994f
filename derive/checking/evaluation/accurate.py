"""The value of a formula at given numbers, correct to the last bit of a float."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import arb, fmpq

from derive.checking.evaluation.plain import exact
from derive.checking.evaluation.randomness import Randomness
from derive.checking.evaluation.scope import Budget, Context, Scope
from derive.expr import Expr, Givens, integer_symbol, primitive
from numeric.exact import PRECISIONS, Imprecise, Matrix, precision
from numeric.exact.matrices import scalar

_WORK = 3_000_000
_BELOW_EVERY_FLOAT = fmpq(1, 2**1100)


def evaluate(
    formula: Expr,
    values: Mapping[str, Sequence[int | float | Fraction]],
    sizes: Mapping[str, int],
    givens: Givens | None = None,
    budget: Budget | None = None,
) -> list[list[float]]:
    """The rows of the value. `values` has each symbol's entries, row by row, under its LaTeX name.

    `givens` are needed for the moments of random symbols. It raises `Undefined` where the formula has no value, and
    `Inconclusive` where that could not be computed; both are `NoValue`.

    >>> from derive.expr import Apply, symbol
    >>> x = symbol("x")
    >>> evaluate(Apply("exp", x) + 1 - Apply("exp", x), {"x": [300.0]}, {})
    [[1.0]]
    """
    tree, randomness = primitive(formula), Randomness.of(givens or Givens())
    context = Context(dict(sizes), budget or Budget(_WORK), randomness)
    known = {integer_symbol(name): scalar(size) for name, size in sizes.items()}
    for symbol in randomness.inputs(tree):
        if symbol not in known:
            known[symbol] = exact(values[symbol.name], *context.dimensions(symbol.shape))
    for bits in PRECISIONS[:-1]:
        try:
            return _rounded(tree, Scope(context, known), bits)
        except Imprecise:
            continue
    return _rounded(tree, Scope(context, known), PRECISIONS[-1])


def _rounded(tree: Expr, scope: Scope, bits: int) -> list[list[float]]:
    with precision(bits):
        value: Matrix = scope.value(tree)
        rows = [[arb(x) for x in row] for row in value.tolist()]
        sharp = all(x.rel_accuracy_bits() >= 64 or x.abs_upper() < _BELOW_EVERY_FLOAT for row in rows for x in row)
        if not sharp and not scope.context.estimated:
            raise Imprecise
        return [[float(x) for x in row] for row in rows]
