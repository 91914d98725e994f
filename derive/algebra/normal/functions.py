"""Powers, roots, exponentials, logarithms and the other functions of a scalar, each in one spelling.

Each takes an argument at which it is defined. A logarithm is kept as log|q| of each factor q, which needs no signs.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import factorial as whole_factorial
from math import prod
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from derive.algebra.normal.factoring import bracket, cancelled, factor, quotient, reciprocal
from derive.algebra.normal.scalars import (
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    NoNormalForm,
    Rational,
    Scalar,
    as_fraction,
    power_of,
)
from derive.algebra.order import signs

if TYPE_CHECKING:
    from derive.algebra.normal.theory import Theory

HALF = Fraction(1, 2)
_LARGEST_EXPANDED = 200


def power(theory: Theory, base: Scalar, exponent: Exponent) -> Scalar:
    if exponent.denominator == 1:
        return (base if exponent >= 0 else reciprocal(theory, base)) ** abs(int(exponent))
    constant, powers = factor(theory, base)
    if not constant:
        return ZERO if exponent > 0 else reciprocal(theory, ZERO)
    root = prod((power_of(prime, k * exponent) for prime, k in _primes(theory, constant)), start=ONE)
    doubtful = {atom: k for atom, k in powers.items() if not signs.within(signs.of_power(atom, k), NONNEGATIVE)}
    if constant < 0 or doubtful:
        # A factor that may be 0 stays with the doubtful ones: √(ab) exists at a = 0, b < 0, but √b does not.
        inside = {atom: k for atom, k in powers.items() if signs.of_power(atom, k) != POSITIVE}
        radicand = Scalar.product(inside.items(), 1 if constant > 0 else -1)
        if radicand.constant is not None:
            raise NoNormalForm("a root of a negative number")
        root *= power_of(bracket(theory, radicand), exponent)
        powers = {atom: k for atom, k in powers.items() if atom not in inside}
    return prod((_magnitude(atom, k * exponent, k) for atom, k in powers.items()), start=root)


def _magnitude(atom: Atom, exponent: Exponent, standing: Exponent) -> Scalar:
    """|atom| to the power `exponent`, for an atom that stood with the exponent `standing`."""
    known = NONNEGATIVE if standing.denominator > 1 else signs.of_atom(atom)
    if signs.within(known, NONNEGATIVE) or exponent % 2 == 0:
        return power_of(atom, exponent)
    if signs.within(known, NONPOSITIVE):
        if exponent.denominator == 1:
            return -power_of(atom, exponent)
        return power_of(bracket(atom.theory, -power_of(atom)), exponent)
    return power_of(bracket(atom.theory, power_of(atom, 2)), exponent * HALF)


def _primes(theory: Theory, number: Rational) -> list[tuple[Atom, int]]:
    """The factors of |number|, as far as they are cheap to find."""
    return [
        (bracket(theory, Scalar.of(int(prime))), side * int(multiplicity))
        for side, whole in ((1, abs(number.numerator)), (-1, number.denominator))
        for prime, multiplicity in (fmpz(whole).factor() if fmpz(whole).bit_length() < 64 else [(whole, 1)])
    ]


def general_power(theory: Theory, base: Scalar, exponent: Scalar) -> Scalar:
    """A power whose exponent need not be a number."""
    if (constant := exponent.constant) is not None:
        return power(theory, base, as_fraction(constant))
    if signs.of(theory, base) == POSITIVE:
        return exp(theory, exponent * log(theory, base))
    if (inner := base.atom) and inner.kind == "power" and signs.within(signs.of(theory, inner.args[0]), NONNEGATIVE):
        return general_power(theory, inner.args[0], cancelled(theory, inner.args[1] * exponent))
    # With a base that may be 0, the exponent splits only into parts that are natural numbers.
    nonzero = signs.within(signs.of(theory, base), NONZERO)
    offset, result = as_fraction(exponent.terms.get((), 0)), ONE
    for monomial, times in exponent.terms.items():
        if monomial:
            least = signs.least_whole_value(theory, monomial, any_will_do=nonzero)
            if least is None or times.denominator != 1 or (times < 0 and not nonzero):
                break
            offset += least * int(times)
            result *= power(theory, _whole_power(theory, base, Scalar({monomial: 1}) - Scalar.of(least)), int(times))
    else:
        if offset.denominator == 1 and (offset >= 0 or nonzero):
            return result * power(theory, base, offset)
    return theory.atom("power", general_power, cancelled(theory, base), exponent)


def powers_aligned(theory: Theory, value: Scalar) -> Scalar:
    """bᵖ⁺ᶜ = bᵖ bᶜ for a number c > 0, where bᵖ is written too. It holds also at b = 0, since bᵖ is defined."""
    if sum(atom.kind == "power" for atom in value.atoms) < 2:
        return value
    value = Scalar.sum(_powers_merged(theory, *term) for term in value.terms.items())
    for high, low in permutations((atom for atom in value.atoms if atom.kind == "power"), 2):
        theory.spend(1)
        if high.args[0] == low.args[0] and (gap := (high.args[1] - low.args[1]).constant or 0) > 0:
            lowered = power_of(low) * power(theory, low.args[0], as_fraction(gap))
            value = Scalar.sum(rest * power(theory, lowered, k) for k, rest in value.by_power_of(high).items())
    return value


def _powers_merged(theory: Theory, monomial: Monomial, coefficient: Rational) -> Scalar:
    """bᵖ bᵠ = bᵖ⁺ᵠ"""
    exponents: dict[Scalar, Scalar] = {}
    for atom, k in monomial:
        if atom.kind == "power" and k.denominator == 1:
            exponents[atom.args[0]] = exponents.get(atom.args[0], ZERO) + atom.args[1].scaled(int(k))
    others = Scalar.product(((a, k) for a, k in monomial if a.kind != "power" or k.denominator != 1), coefficient)
    return prod((general_power(theory, base, cancelled(theory, p)) for base, p in exponents.items()), start=others)


def _whole_power(theory: Theory, base: Scalar, exponent: Scalar) -> Scalar:
    """A power with a whole exponent, which distributes over factors."""
    constant, powers = factor(theory, base)
    result = ONE if constant > 0 else theory.atom("power", general_power, Scalar.of(-1 if constant else 0), exponent)
    if constant < 0 and (alternating := result.atom):
        alternating.rule = (2, ONE)
    result *= exp(theory, exponent * log(theory, Scalar.of(abs(constant)))) if constant else ONE
    for atom, k in powers.items():
        part, times = (power_of(atom), k) if k.denominator == 1 else (power_of(atom, k), 1)
        if signs.of(theory, part) == POSITIVE:
            result *= exp(theory, exponent * log(theory, part) * Scalar.of(times))
        else:
            result *= power(theory, theory.atom("power", general_power, part, exponent), times)
    return result


def exp(theory: Theory, arg: Scalar) -> Scalar:
    result = ONE
    for monomial, coefficient in cancelled(theory, arg).terms.items():
        term = Scalar({monomial: 1})
        if (inner := term.atom) and inner.kind == "log":
            base = absolute(theory, inner.args[0])
        else:
            base = theory.atom("exp", exp, term)
        result *= power(theory, base, as_fraction(coefficient))
    return result


def log(theory: Theory, arg: Scalar) -> Scalar:
    """log|arg|"""
    constant, powers = factor(theory, arg)
    if not constant:
        raise NoNormalForm("the logarithm of zero")
    return Scalar.sum(_log_of_atom(atom) * Scalar.of(k) for atom, k in (*_primes(theory, constant), *powers.items()))


def _log_of_atom(atom: Atom) -> Scalar:
    theory = atom.theory
    if atom.kind == "exp":
        return atom.args[0]
    if atom.kind == "product":
        return atom.args[0].summed(partial(log, theory))
    if atom.kind == "power" and signs.within(signs.of(theory, atom.args[0]), NONZERO):
        return atom.args[1] * log(theory, atom.args[0])
    value = power_of(atom)
    if atom.kind == "bracket" and value.constant is None and factor(theory, value) != (1, {atom: 1}):
        return log(theory, value)
    return theory.atom("log", log, value)


def absolute(theory: Theory, arg: Scalar) -> Scalar:
    constant, powers = factor(theory, arg)
    return prod((_magnitude(atom, k, k) for atom, k in powers.items()), start=Scalar.of(abs(constant)))


def square_root_up_to_sign(theory: Theory, radicand: Scalar) -> Scalar | None:
    """x, if the radicand is x², so that its root is |x|."""
    constant, powers = factor(theory, radicand)
    if constant == 1 and all(exponent % 2 == 0 for exponent in powers.values()):
        return Scalar.product((atom, exponent // 2) for atom, exponent in powers.items())
    return None


def sign(theory: Theory, arg: Scalar) -> Scalar:
    constant, powers = factor(theory, arg)
    result = Scalar.of((constant > 0) - (constant < 0))
    for atom, k in powers.items():
        odd = k % 2 == 1
        if signs.within(signs.of_power(atom, k), NONZERO):
            result *= _magnitude(atom, 1, k) * power_of(atom, -1) if odd else ONE
        elif signs.of_atom(atom) == NIL:
            return ZERO
        else:
            part = theory.atom("sign", sign, power_of(atom))
            if made := part.atom:
                made.rule = (3, part)
            result *= part if odd else part * part
    return result


def signs_absorbed(theory: Theory, value: Scalar) -> Scalar:
    """x sign(x) = |x|, and |x| sign(x) = x."""
    for atom in value.atoms:
        if atom.kind == "sign":
            x, magnitude = atom.args[0], absolute(theory, atom.args[0])
            for exponent in (2, 1):
                for one, other in ((magnitude, x), (x, magnitude)):
                    multiple = quotient(value.by_power_of(atom).get(exponent, ZERO), one)
                    value += multiple * power_of(atom, exponent - 1) * (other - one * power_of(atom))
    return value


def sine_and_cosine(theory: Theory, angle: Scalar) -> tuple[Scalar, Scalar]:
    """By the addition formulas, with sin² = 1 − cos²."""
    sine, cosine = ZERO, ONE
    for monomial, times in cancelled(theory, angle).terms.items():
        unit = Scalar({monomial: 1})
        if (atom := unit.atom) and atom.kind == "pi" and (2 * times).denominator == 1:
            s, c, turns = ONE, ZERO, int(2 * times) % 4
        else:
            turns = abs(int(times)) if times.denominator == 1 and abs(times) <= 8 else 1
            unit = unit.scaled(fmpq(abs(times)) / turns)
            c, s = theory.atom("cos", cos, unit), theory.atom("sin", sin, unit)
            if made := s.atom:
                made.rule = (2, ONE - c * c)
            s = s if times > 0 else -s
        for _ in range(turns):
            sine, cosine = sine * c + cosine * s, cosine * c - sine * s
    return sine, cosine


def sin(theory: Theory, angle: Scalar) -> Scalar:
    return sine_and_cosine(theory, angle)[0]


def cos(theory: Theory, angle: Scalar) -> Scalar:
    return sine_and_cosine(theory, angle)[1]


def _odd(name: str, theory: Theory, arg: Scalar) -> Scalar:
    arg = cancelled(theory, arg)
    if arg and arg.terms[min(arg.terms)] < 0:
        return -_odd(name, theory, -arg)
    return theory.atom(name, FUNCTIONS[name], arg) if arg else ZERO


def floor(theory: Theory, arg: Scalar) -> Scalar:
    if (constant := arg.constant) is not None:
        return Scalar.of(int(fmpq(constant).floor()))
    return theory.atom("floor", floor, cancelled(theory, arg))


def factorial(theory: Theory, arg: Scalar) -> Scalar:
    whole = arg.constant
    if whole is not None and whole.denominator == 1 and 0 <= whole <= _LARGEST_EXPANDED:
        return Scalar.of(whole_factorial(int(whole)))
    return theory.atom("factorial", factorial, arg)


def binomial(theory: Theory, top: Scalar, bottom: Scalar) -> Scalar:
    whole = bottom.constant
    if whole is None or whole.denominator != 1 or whole > _LARGEST_EXPANDED:
        return theory.atom("binomial", binomial, top, bottom)
    factors = ((top - Scalar.of(k)).scaled(fmpq(1, k + 1)) for k in range(int(whole)))
    return prod(factors, start=ONE if whole >= 0 else ZERO)


FUNCTIONS: dict[str, Callable[[Theory, Scalar], Scalar]] = {
    "exp": exp,
    "log": log,
    "sqrt": partial(power, exponent=HALF),
    "abs": absolute,
    "sign": sign,
    "floor": floor,
    "sin": sin,
    "cos": cos,
    "arctan": partial(_odd, "arctan"),
    "erf": partial(_odd, "erf"),
}
