"""A projection between two factors is applied to both: AᵀPB = (PA)ᵀ(PB).

What P removes, such as a mean, may be far larger than what it leaves. Applied to B alone, its rounding would be
multiplied by all of A.
"""

from functools import cache, lru_cache

from derive.algebra import prove
from derive.codegen.trees.chains import Factors, chain_of, is_small, joined, transposed
from derive.codegen.trees.kernel import Kernel, kernel
from derive.expr import Add, Expr, Givens, Identity, Product, Relation, Trace, Transpose


def with_projections_shared(expr: Expr) -> Expr:
    @cache
    def shared(node: Expr) -> Expr:
        match node:
            case Trace(Product() as product):
                return Trace(shared(_closed(product)))
            case Product() if regrouped := _regrouped(node):
                return shared(regrouped)
            case Kernel("sealed", (Product() as product,)):
                return kernel("sealed", product.map(shared))
        return node.map(shared)

    return shared(expr)


def _closed(product: Product) -> Expr:
    """In a trace the two ends are neighbours: tr(PA) = tr(PAP) = tr(AP)."""
    match chain_of(product).matrices:
        case first, _, *_ if projection := _projection(first):
            return product * projection
        case *_, _, last if projection := _projection(last):
            return projection * product
    return product


def _regrouped(product: Product) -> Expr | None:
    """A square neighbour is left alone, since it may be a diagonal or an inverse, which is never formed."""
    scalars, matrices = chain_of(product)
    for place, matrix in enumerate(matrices):
        sides = transposed(matrices[:place]), matrices[place + 1 :]
        if any(map(_starts_oblong, sides)) and (projection := _projection(matrix)):
            before, after = (_projected(projection, side) if _starts_oblong(side) else side for side in sides)
            return joined([*scalars, *transposed(before), *after])
    return None


def _starts_oblong(factors: Factors) -> bool:
    return bool(factors) and not factors[0].shape.is_square


def _projected(projection: Expr, factors: Factors) -> Factors:
    """The projection goes with the nearest factor, or with all if they make a vector, which is cheaper."""
    count = len(factors) if factors[-1].shape.is_column else 1
    return kernel("sealed", Product((projection, joined(factors[:count])))), *factors[count:]


@lru_cache(maxsize=64)
def _projection(matrix: Expr) -> Expr | None:
    """The P of P or Pᵀ. It must be a projection by its form alone, since a call does not check the givens."""
    P = matrix.arg if isinstance(matrix, Transpose) else matrix
    is_likely = isinstance(P, Add) and is_small(P) and any(isinstance(term, Identity) for term in P.terms)
    return P if is_likely and prove(Relation("=", P.T * P, P), Givens()) else None
