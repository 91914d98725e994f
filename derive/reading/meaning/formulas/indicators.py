"""1{y = 1}: the number 1 where a relation holds, and 0 elsewhere."""

from derive.expr import ONE, ZERO, Add, Apply, Expr, Pairwise
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import entrywise, piece, spread
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import Syntax

_OPPOSITES = {"=": "≠", "≤": ">", "≥": "<"}


def indicator(at: Context, relation: Syntax) -> Expr | None:
    """On a vector it acts entry by entry."""
    while isinstance(relation, sy.Fenced) and relation.fence in "([{":
        relation = relation.body
    if not isinstance(relation, sy.Chain) or len(relation.items) != 2 or relation.signs[1] not in "=≠<≤>≥":
        return None
    left, right = entrywise(at, [piece(at, side) for side in relation.items], "they cannot be compared")
    return truth_of(left, relation.signs[1], right)


def truth_of(left: Expr, written: str, right: Expr) -> Expr:
    sign = _OPPOSITES.get(written, written)
    larger, smaller = (right, left) if sign == "<" else (left, right)
    side = Apply("sign", larger if smaller is ZERO else Add(spread([larger, -smaller])))
    strict = Apply("abs", side) if sign == "≠" else Pairwise("max", side, ZERO)
    return strict if sign == written else Add(spread([ONE, -strict]))
