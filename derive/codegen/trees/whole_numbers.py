"""Which formulas can be computed without rounding."""

from derive.codegen.trees.kernel import Kernel
from derive.expr import (
    Add,
    Apply,
    Binomial,
    Derived,
    Expr,
    Factorial,
    Negate,
    Node,
    Number,
    Pairwise,
    Power,
    Product,
    Quotient,
    Reduce,
    Symbol,
    walk,
)

EXACT_FUNCTIONS = {"abs": "abs({})", "floor": "math.floor({})", "ceil": "math.ceil({})"}


def counted(expr: Expr, most: int) -> int | None:
    """The value of a whole number from 1 to `most` that is written out."""
    number = int(expr.value) if isinstance(expr, Number) and expr.value.is_integer() else 0
    return number if 1 <= number <= most else None


def is_exact(expr: Expr) -> bool:
    """Whether it takes whole numbers to a fraction."""
    return all(map(_keeps_fractions, walk(expr)))


def is_whole(expr: Expr) -> bool:
    """Whether it is exact, and has nothing that could divide."""
    return is_exact(expr) and not any(map(_may_divide, walk(expr)))


def _keeps_fractions(node: Node) -> bool:
    match node:
        case Kernel("sealed", _):
            return True
        case Symbol():
            return node.integer
        case Power(_, exponent):
            return is_whole(exponent)
        case Apply(function) | Derived(function):
            return function in EXACT_FUNCTIONS
    return isinstance(node, Number | Add | Negate | Product | Quotient | Factorial | Binomial | Reduce | Pairwise)


def _may_divide(node: Node) -> bool:
    match node:
        case Number(value):
            return value.denominator != 1
        case Power(_, exponent):
            return not isinstance(exponent, Number)
    return isinstance(node, Quotient)
