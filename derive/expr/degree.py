"""The degree of a tree as a polynomial in some of its symbols."""

from collections.abc import Collection
from math import inf

from derive import expr
from derive.expr import Node, Symbol, number_in

LINEAR = (
    expr.Add,
    expr.Negate,
    expr.Transpose,
    expr.Trace,
    expr.DiagonalMatrix,
    expr.DiagonalOf,
    expr.Vec,
    expr.Block,
)
MULTILINEAR = (expr.Product, expr.Hadamard, expr.Kronecker)


def degree[Tree: (expr.Expr, expr.Claim)](root: Tree, variables: Collection[Symbol], *, random: bool = False) -> float:
    """An upper bound, and infinity for what is not plainly a polynomial. A claim has the degree of its sides.

    Variables that are `random` do not outlive an expectation.
    """
    done: dict[Node, float] = {}
    wanted = frozenset(variables)

    def visit(node: Node) -> float:
        if node not in done:
            done[node] = of(node) if not wanted.isdisjoint(node.symbols) else 0
        return done[node]

    def of(node: Node) -> float:
        match node:
            case Symbol():
                return 1
            case _ if isinstance(node, (*LINEAR, expr.Relation, expr.Structure, expr.Conjunction)):
                return max(map(visit, node.children))
            case _ if isinstance(node, MULTILINEAR):
                return sum(map(visit, node.children))
            case expr.Quotient(top, bottom) if not visit(bottom):
                return visit(top)
            case expr.Power(base, exponent) | expr.EntryPower(base, exponent):
                power = number_in(exponent)
                whole = power is not None and power.denominator == 1 and 0 < power < 2**32
                return visit(base) * int(power or 0) if whole else inf if visit(base) or visit(exponent) else 0
            case expr.Reduce("sum", _, lower, upper, body) | expr.ForEach(_, lower, upper, body):
                return inf if visit(lower) or visit(upper) else visit(body)
            case expr.Derivative(body, variable):
                return max(visit(body) - (variable in variables), 0)
            case expr.At(body, variable, value):
                inner = degree(body, (*variables, variable), random=random) if visit(value) else visit(body)
                return inner * max(visit(value), 1) if inner else 0
            case expr.Expectation(arg):
                return 0 if random else visit(arg)
        return inf if any(map(visit, node.children)) else 0

    return visit(expr.primitive(root))
