"""Functions of real numbers: rational wherever the value is, and an enclosure otherwise."""

from collections.abc import Callable
from math import comb, factorial, prod

from flint import arb, fmpq

from numeric.exact.comparison import is_narrow, sign
from numeric.exact.failures import Imprecise, Inconclusive, Undefined
from numeric.exact.matrices import MAX_EXACT_BITS, Real, sharpened

_MAX_EXACT_FACTORS = 1500
_MAX_ROOT_ORDER = 64


def whole(x: Real) -> int:
    x = sharpened(x)
    if type(x) is arb and x.contains_integer():
        raise Imprecise
    if type(x) is arb or x.q != 1:
        raise Undefined("a whole number is needed")
    return int(x.p)


def divide(x: Real, y: Real) -> Real:
    if not sign(y):
        raise Undefined("division by zero")
    return x / y


def power(base: Real, exponent: Real) -> Real:
    """With 0⁰ = 1. A power that is not whole needs a base ≥ 0."""
    base, exponent = sharpened(base), sharpened(exponent)
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, int(exponent.p))
    if base < 0:
        if type(exponent) is fmpq:
            raise Undefined("a root of a negative number")
        return _whole_power(base, whole(exponent))
    if base == 0:
        return divide(base, fmpq(sign(exponent) > 0))
    if not base > 0:
        return _power_near_zero(base, exponent)
    if type(base) is type(exponent) is fmpq and exponent.q <= _MAX_ROOT_ORDER:
        order = int(exponent.q)
        root = fmpq(base.p.root(order), base.q.root(order))
        if root**order == base:
            return _whole_power(root, int(exponent.p))
    return _finite(arb(base) ** arb(exponent))


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return _whole_power(divide(fmpq(1), base), -exponent)
    if exponent == 0:
        return fmpq(1)
    if base in (0, 1, -1):
        return base if exponent % 2 else base * base
    if type(base) is fmpq and base.height_bits() * exponent <= MAX_EXACT_BITS:
        return base**exponent
    if not (base > 0 or base < 0):
        return arb(0, base.abs_upper() ** arb(exponent))
    return _finite(abs(arb(base)) ** arb(exponent)) * (sign(base) if exponent % 2 else 1)


def _power_near_zero(base: Real, exponent: Real) -> Real:
    """The norm of a vector that cancels is the root of an enclosure of 0, which reaches just below 0."""
    if not (is_narrow(base) and exponent > 0):
        raise Imprecise
    return arb(0).union(base.abs_upper() ** arb(exponent))


def natural_factorial(x: Real) -> Real:
    count = whole(x)
    if count < 0:
        raise Undefined("the factorial of a negative number")
    return fmpq(factorial(count)) if count <= _MAX_EXACT_FACTORS else _finite(arb(count + 1).gamma())


def binomial(top: Real, bottom: Real) -> Real:
    """top (top − 1) ⋯ (top − bottom + 1) / bottom!, and 0 for a negative `bottom`."""
    top, count = sharpened(top), whole(bottom)
    if count < 0:
        return fmpq(0)
    if type(top) is fmpq and top.q == 1:
        return _whole_binomial(int(top.p), count)
    if count > _MAX_EXACT_FACTORS // 10:
        raise Inconclusive("a binomial coefficient is too large to compute")
    return prod(((top - k) / (k + 1) for k in range(count)), start=fmpq(1))


def _whole_binomial(top: int, bottom: int) -> Real:
    if top < 0:
        return _whole_binomial(bottom - top - 1, bottom) * (-1 if bottom % 2 else 1)
    if min(bottom, top - bottom) * top.bit_length() <= MAX_EXACT_BITS:
        return fmpq(comb(top, bottom))
    return natural_factorial(fmpq(top)) / natural_factorial(fmpq(bottom)) / natural_factorial(fmpq(top - bottom))


def _finite(x: Real) -> Real:
    if not x.is_finite():
        raise Imprecise("a value is too large to compute")
    return sharpened(x)


def _log(x: Real) -> Real:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    return _finite(arb(x).log())


def _floor(x: Real) -> Real:
    return fmpq(whole(x.floor()) if type(x) is arb else x.floor())


def _enclosing(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda x: _finite(function(arb(x)))


FUNCTIONS: dict[str, Callable[[Real], Real]] = {
    "exp": _enclosing(arb.exp),
    "log": _log,
    "sqrt": lambda x: power(x, fmpq(1, 2)),
    "abs": abs,
    "sign": lambda x: fmpq(sign(x)),
    "floor": _floor,
    "sin": _enclosing(arb.sin),
    "cos": _enclosing(arb.cos),
    "arctan": _enclosing(arb.atan),
    "erf": _enclosing(arb.erf),
}
