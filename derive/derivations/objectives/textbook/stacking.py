"""The choice between a sum over the observations and a product of matrices."""

from collections.abc import Collection
from itertools import pairwise

from derive import expr as ex
from derive.algebra.forms import Tidier, expand, has_sum, in_matrix_form, length, simplest, with_subscripts
from derive.expr import Expr


def stacked(expr: Expr, tidy: Tidier, keeping: Collection[Expr]) -> Expr:
    """In matrix form, unless the sums read better. The brackets in `keeping` stay."""
    if not has_sum(expr) or (expr.shape.is_scalar and not sums_basis_vectors(expr)):
        return expr
    whole = in_matrix_form(expr, tidy)
    shut, opened = (simplest(form, tidy, keeping=keeping) for form in (whole, expand(whole, tidy)))
    shortest = opened if _leans_on_ones(shut) or length(opened) < length(shut) - 1 else shut
    for form in (shortest, shut) if sums_basis_vectors(expr) else ():
        if not sums_basis_vectors(ex.rewrite(form, with_subscripts)):
            return form
    is_clumsy = _leans_on_ones(shortest) or _divisions(shortest) > _divisions(expr)
    is_worse = has_sum(shortest) or is_clumsy or length(shortest) > length(expr) + 2
    return expr if is_worse else shortest


def _leans_on_ones(expr: Expr) -> bool:
    """As μ1ᵀ and Xᵀ1 do. A sum over the rows is easier to read than either."""
    products = (node.factors for node in ex.walk(expr) if isinstance(node, ex.Product))
    pairs = (pair for factors in products for pair in pairwise(factors) if not pair[0].shape.is_scalar)
    return any(
        isinstance(right, ex.Ones)
        or (left.shape.is_row and isinstance(left.T, ex.Ones))
        or (left.shape.is_column and (isinstance(left, ex.Ones) or isinstance(right.T, ex.Ones)))
        for left, right in pairs
    )


def sums_basis_vectors(node: ex.Node) -> bool:
    """Whether it holds an eᵢ, other than in a definition."""
    if isinstance(node, ex.Basis):
        return not isinstance(node.index, ex.Number)
    return not isinstance(node, ex.Named) and any(map(sums_basis_vectors, node.children))


def _divisions(expr: Expr) -> int:
    """Those taken entry by entry. A book has Σᵢ aᵢ / rᵢ rather than Aᵀ (1 ⊘ r)."""
    return sum(isinstance(node, ex.Quotient) and not node.denominator.shape.is_scalar for node in ex.walk(expr))
