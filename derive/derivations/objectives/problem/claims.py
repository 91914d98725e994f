"""The claims and conditions that recur in a derivation."""

from dataclasses import dataclass
from typing import Literal

from derive import expr as ex
from derive.derivations.formats.givens import space
from derive.expr import Claim, Expr, Relation, Symbol


@dataclass(frozen=True)
class FullRank:
    matrix: Symbol
    kind: Literal["column", "row"]

    @property
    def claim(self) -> Relation:
        rows, cols = self.matrix.shape
        return Relation("=", ex.Rank(self.matrix), ex.size_expr(cols if self.kind == "column" else rows))


type Condition = Claim | FullRank
"""A given that holds for one step alone."""


def typical(fact: Claim) -> Claim:
    """What a fact about every i says of one."""
    return typical(fact.body) if isinstance(fact, ex.ForEach) else fact


def declaration(symbol: Symbol) -> str:
    return rf"{symbol.name} \in {space(symbol.shape)}"


def vanishes(expr: Expr) -> Relation:
    return Relation("=", expr, ex.zero(expr.shape))


def positive(expr: Expr, *, strictly: bool) -> Relation:
    """Of a matrix, definite or semidefinite."""
    if expr.shape.is_scalar:
        return Relation(">" if strictly else "≥", expr, ex.ZERO)
    return Relation("≻" if strictly else "⪰", expr, ex.zero(expr.shape))
