"""The logarithm of a likelihood, as a sum."""

from derive import expr as ex
from derive.expr import Apply, Expr


def with_logarithm_opened(node: Expr) -> Expr:
    match node:
        case Apply("log", arg) if arg.shape.is_scalar and _hides_a_sum(arg):
            return _logarithm(arg)
    return node


def _logarithm(arg: Expr) -> Expr:
    match arg:
        case ex.Reduce("product", index, lower, upper, body):
            return ex.Reduce("sum", index, lower, upper, _logarithm(body))
        case ex.Product(factors) if all(factor.shape.is_scalar for factor in factors) and _hides_a_sum(arg):
            return ex.add(map(_logarithm, factors))
        case ex.Quotient(top, bottom):
            return _logarithm(top) - _logarithm(bottom)
        case ex.Power(base, exponent) if not _is_even(exponent):
            return exponent * _logarithm(base)
        case Apply("sqrt", square):
            return _logarithm(square) / 2
    return ex.ZERO if arg is ex.ONE else Apply("log", arg)


def _is_even(exponent: Expr) -> bool:
    """log σ² is defined where 2 log σ is not."""
    number = ex.number_in(exponent)
    return number is not None and number % 2 == 0


def _hides_a_sum(arg: Expr) -> bool:
    """Whether it has an exponential, a general power or a product over an index as a factor. Softmax is kept whole."""
    match arg:
        case ex.Quotient(_, ex.Reduce("sum") | ex.Add()):
            return False
        case ex.Product() | ex.Quotient():
            return any(isinstance(part, Expr) and part.shape.is_scalar and _hides_a_sum(part) for part in arg.children)
        case ex.Power(_, exponent):
            return ex.number_in(exponent) is None
        case ex.Reduce("product") | Apply("exp"):
            return True
    return False
