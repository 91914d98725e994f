"""Nonlinear functions, of matrices and dual numbers alike. A dual number is refused where a function is not smooth."""

from collections.abc import Callable
from functools import reduce
from operator import add

from flint import arb, fmpq

from numeric.exact import linear, scalars, spectral
from numeric.exact.comparison import sign
from numeric.exact.duals import Dual, Value, level_of, primal, slope_at
from numeric.exact.failures import Inconclusive, Undefined
from numeric.exact.matrices import Real, filled, identity, is_scalar, mapped, paired, scalar, shape_of, unit, zeros
from numeric.exact.products import bounded, flattened, hadamard, kronecker, reshaped, times

_MAX_EXPONENT_BITS = 256


def constant_like(a: Value, x: Real) -> Value:
    return filled(a.nrows(), a.ncols(), x)


def multiple(x: Real, a: Value) -> Value:
    return times(scalar(x), a)


def quotient(a: Value, b: Value) -> Value:
    """Entry by entry; either may be a scalar."""
    if type(a) is Dual or type(b) is Dual:
        return hadamard(a, _reciprocal(b))
    return paired(scalars.divide, a, b)


def _reciprocal(a: Value) -> Value:
    if type(a) is not Dual:
        return mapped(lambda x: scalars.divide(fmpq(1), x), a)
    value = _reciprocal(a.value)
    return Dual(value, -hadamard(hadamard(value, value), a.slope), a.level)


def apply(function: str, a: Value) -> Value:
    """One of `scalars.FUNCTIONS`, on each entry."""
    if type(a) is not Dual:
        return mapped(scalars.FUNCTIONS[function], a)
    value = apply(function, a.value)
    return Dual(value, hadamard(_SLOPES[function](a.value, value), a.slope), a.level)


def _away_from_kinks(distance: Value) -> Value:
    if not all(map(sign, primal(distance).entries())):
        raise Undefined("there is no derivative at a kink or a jump")
    return distance


def _flat(distance_from_jump: Value) -> Value:
    return zeros(*shape_of(_away_from_kinks(distance_from_jump)))


_SLOPES: dict[str, Callable[[Value, Value], Value]] = {
    "exp": lambda x, value: value,
    "log": lambda x, value: _reciprocal(x),
    "sqrt": lambda x, value: _reciprocal(value + value),
    "abs": lambda x, value: apply("sign", _away_from_kinks(x)),
    "sign": lambda x, value: _flat(x),
    "floor": lambda x, value: _flat(x - value),
    "sin": lambda x, value: apply("cos", x),
    "cos": lambda x, value: -apply("sin", x),
    "arctan": lambda x, value: _reciprocal(constant_like(x, 1) + hadamard(x, x)),
    "erf": lambda x, value: multiple(2 / arb.const_sqrt_pi(), apply("exp", -hadamard(x, x))),
}


def entry_power(base: Value, exponent: Value) -> Value:
    """Entry by entry; either may be a scalar."""
    if type(exponent) is Dual:
        return apply("exp", hadamard(exponent, apply("log", base)))
    if type(base) is not Dual:
        return paired(scalars.power, base, exponent)
    lowered = mapped(lambda p: p if p == 0 else p - 1, exponent)
    if any(p != p.floor() for p in exponent.entries()):
        _away_from_kinks(base)
    slope = hadamard(hadamard(exponent, entry_power(base.value, lowered)), base.slope)
    return Dual(entry_power(base.value, exponent), slope, base.level)


def matrix_power(base: Value, exponent: Value) -> Value:
    """The exponent is a multiple of ½."""
    if type(exponent) is Dual:
        raise Inconclusive("a matrix power is not differentiated by its exponent")
    halves = scalars.whole(2 * exponent[0, 0])
    base, count = (symmetric_root(base), halves) if halves % 2 else (base, halves // 2)
    if count.bit_length() > _MAX_EXPONENT_BITS:
        raise Inconclusive("a matrix power is too large to compute")
    if count == 0:
        return identity(base.nrows())
    result = base = bounded(inverse(base) if count < 0 else base, growth=abs(count))
    for digit in f"{abs(count):b}"[1:]:
        result = times(result, result)
        result = bounded(times(result, base) if digit == "1" else result)
    return result


def inverse(a: Value) -> Value:
    if type(a) is not Dual:
        return linear.inverse(a)
    value = inverse(a.value)
    return Dual(value, -times(times(value, a.slope), value), a.level)


def determinant(a: Value) -> Value:
    """It is linear in each row, which gives its slope at a singular matrix too."""
    if type(a) is not Dual:
        return scalar(a.det())
    size, change = a.nrows(), a.slope - a.value
    replaced = (a.value + times(unit(size, size, i * (size + 1)), change) for i in range(size))
    return Dual(determinant(a.value), reduce(add, map(determinant, replaced)), a.level)


def rank(a: Value) -> int:
    count = linear.rank(primal(a))
    if type(a) is Dual and count < min(shape_of(a)):
        raise Undefined("there is no derivative where the rank may jump")
    return count


def pseudoinverse(a: Value) -> Value:
    if type(a) is not Dual:
        return linear.pseudoinverse(a)
    if rank(a) < a.ncols():
        return pseudoinverse(a.transpose()).transpose()
    return times(inverse(times(a.transpose(), a)), a.transpose())


def eigenvalue(a: Value, plain: Real) -> Value:
    """An eigenvalue of the primal of `a`, with its slopes. A simple one moves so that det(A − λI) stays 0."""
    if is_scalar(a):
        return a
    if type(a) is not Dual:
        return scalar(plain)
    value, eye = eigenvalue(a.value, plain), identity(a.nrows())
    shifted = a.value - times(value, eye)
    by_matrix, by_value = (slope_at(determinant(Dual(shifted, way, a.level)), a.level) for way in (a.slope, eye))
    return Dual(value, quotient(by_matrix, by_value), a.level)


def symmetric_root(a: Value) -> Value:
    """R² = A gives R dR + dR R = dA."""
    if not level_of(a):
        return spectral.symmetric_root(a)
    root, eye = symmetric_root(a.value), identity(a.nrows())
    sylvester = kronecker(root, eye) + kronecker(eye, root.transpose())
    return Dual(root, reshaped(times(inverse(sylvester), flattened(a.slope)), *shape_of(a)), a.level)
