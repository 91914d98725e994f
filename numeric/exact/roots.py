"""A root of a function of one number: exact if it is a short rational, and an enclosure otherwise."""

from collections.abc import Callable, Iterable

from flint import arb, fmpq

from numeric.exact.comparison import sign
from numeric.exact.failures import Imprecise, Undefined
from numeric.exact.matrices import Real, fraction, middle, rational
from numeric.exact.scalars import divide, power

_RADIUS = fmpq(1, 2**200)
_BISECTIONS, _SECANT_STEPS = 5, 14


def quadratic_roots(function: Callable[[Real], Real]) -> list[Real]:
    """The real roots, the larger first, of a function that is a polynomial of degree at most 2."""
    try:
        before, c, after = (function(fmpq(t)) for t in (-1, 0, 1))
        a, b = (after + before) / 2 - c, (after - before) / 2
        if not sign(a):
            return [divide(-c, b)]
        discriminant = b * b - 4 * a * c
        sides = (sign(a), -sign(a)) if sign(discriminant) >= 0 else ()
        return [(side * power(discriminant, fmpq(1, 2)) - b) / (2 * a) for side in sides]
    except Undefined, Imprecise:
        return []


def find_root(function: Callable[[Real], Real], stops: Iterable[Real]) -> Real | None:
    """A root at one of `stops`, or between two that follow each other.

    An enclosure holds a change of sign. It holds a root if `function` has a narrow value on the whole of it.
    """
    previous = None
    for stop in stops:
        try:
            side = sign(function(stop))
            if not side:
                return stop
            if previous is not None and previous[1] != side:
                return _refined(function, previous[0], stop, side)
            previous = stop, side
        except Undefined, Imprecise:
            previous = None
    return None


def _refined(function: Callable[[Real], Real], a: Real, b: Real, side_of_b: int) -> Real | None:
    # Along a ray, a norm is linear.
    at_a, at_b = function(a), function(b)
    if type(at_a) is type(at_b) is fmpq and function(straight := b - at_b * (b - a) / (at_b - at_a)) == 0:
        return straight
    for _ in range(_BISECTIONS):
        half = (a + b) / 2
        a, b = (a, half) if sign(function(half)) == side_of_b else (half, b)
    at_a, at_b = middle(function(a)), middle(function(b))
    for _ in range(_SECANT_STEPS):
        if at_a == at_b or abs(a - b) < _RADIUS:
            break
        a, at_a, b = b, at_b, middle(arb(b - at_b * (b - a) / (at_b - at_a)))
        at_b = middle(function(b))
    short = rational(fraction(b).limit_denominator(2**48))
    if function(short) == 0:
        return short
    return arb(b, _RADIUS) if sign(function(b - _RADIUS)) * sign(function(b + _RADIUS)) < 0 else None
