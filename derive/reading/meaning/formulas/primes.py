"""The derivative of a function itself, as in f′(2x) and ∇f(v)."""

from collections.abc import Callable, Sequence

from derive.expr import (
    SCALAR,
    At,
    Block,
    Derivative,
    Expr,
    Hessian,
    IllFormed,
    Symbol,
    unused_like,
)
from derive.reading.meaning.names.definitions import tabulated
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import Piece
from derive.reading.text.syntax import Syntax

Function = Callable[[Sequence[Piece], Syntax], Expr]


def derivative_at(at: Context, function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """The derivative of a function itself, at a point. No chain rule applies: f′(2x) has no factor 2."""
    if (
        arguments[1:]
        and order < 3
        and all(part.shape.is_scalar for part in (function(arguments, place), *(a.expr for a in arguments)))
    ):
        return _by_each(function, order, arguments, place)
    if len(arguments) != 1 or order > 4:
        raise at.doubt("say by which variable this is differentiated", place)
    point = at.solved(arguments[0].expr)
    value = function(arguments, place)
    variable = unused_like(Symbol("t", at.shape(point), False), value, point)
    if isinstance(point, Symbol) and not point.integer:
        if point not in function([Piece(variable, place)], place).symbols:
            variable = at.scope.sizes.solved(point)
    body = function([Piece(variable, arguments[0].place)], place)
    if order == 2 and body.shape.is_scalar:
        body = Hessian(body, variable)
    else:
        for _ in range(order):
            body = Derivative(body, variable)
    return body if variable is at.solved(point) else At(body, variable, at.solved(point))


def _by_each(function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """The gradient or the Hessian of a function of several scalars."""
    value = function(arguments, place)
    points: dict[Symbol, Expr] = {}
    for part in arguments:
        points[unused_like(Symbol("t", SCALAR, False), value, *points)] = part.expr
    body = function([Piece(variable, place) for variable in points], place)
    firsts = [Derivative(body, variable) for variable in points]
    rows = tuple(tuple(Derivative(first, other) for other in points) if order == 2 else (first,) for first in firsts)
    result: Expr = Block(rows)
    for variable, point in points.items():
        result = At(result, variable, point)
    return result


def primed(at: Context, function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """A prime is a derivative. That of a function of scalars acts on each entry of a vector, as the function does."""
    shape = at.shape(arguments[0].expr)
    if arguments[1:]:
        raise at.refusal("say by which variable this is differentiated", place)
    if shape.is_scalar:
        return derivative_at(at, function, order, arguments, place)
    if shape.is_column and order < 3 and at.shape(function(arguments, place)).is_scalar:
        # Some books take the derivative of a scalar function for its gradient, and others for the row.
        value = derivative_at(at, function, order, arguments, place)
        return value.T if order == 1 and at.falls_back("a primed function is a row") else value
    entry = unused_like(Symbol("t", SCALAR, False), arguments[0].expr)
    try:
        slope = derivative_at(at, function, order, [Piece(entry, place)], place)
    except IllFormed:
        if shape.is_column and order == 1 and at.shape(function(arguments, place)).is_column:
            return derivative_at(at, function, order, arguments, place)
        raise at.refusal(r"a prime needs a function of a scalar; for a gradient write \nabla", place) from None
    if at.shape(function(arguments, place)) != shape:
        raise at.refusal(r"a prime needs a function of a scalar; for a gradient write \nabla", place)
    return tabulated(slope, {entry: at.solved(arguments[0].expr)})
