"""Powers of c + γ xᵀz at a fixed size, expanded into monomials."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, starmap
from math import comb, factorial, isqrt, prod

from flint import fmpz_mpoly_ctx

from derive.expr import (
    ONE,
    ZERO,
    Add,
    Apply,
    DeriveError,
    Entry,
    Expr,
    Inner,
    Power,
    Product,
    Quotient,
    add,
    as_expr,
    latex,
    multiply,
    number_in,
)

MOST_FEATURES = 20_000
LARGEST_SIZE = 250
_MOST_BITS_COUNTED = 500_000


@dataclass(frozen=True)
class Term:
    """One monomial of an expansion, with its coefficient."""

    coefficient: int
    slack: int
    """What its degree lacks of M."""
    powers: tuple[tuple[int, int], ...]
    """The place of each entry that occurs in it, with its exponent."""

    @property
    def degree(self) -> int:
        return sum(exponent for _, exponent in self.powers)

    def monomial(self, vector: Expr) -> Expr:
        return multiply(self.factors(vector))

    def factors(self, vector: Expr) -> list[Expr]:
        return [_power_of_entry(vector, *pair) for pair in self.powers]


@lru_cache(maxsize=4 * LARGEST_SIZE)
def _power_of_entry(vector: Expr, place: int, exponent: int) -> Expr:
    return power(vector if vector.shape.is_scalar else Entry(vector, as_expr(place), None), exponent)


@dataclass(frozen=True)
class Kernel:
    """(offset + scale xᵀz)ᴹ"""

    offset: Expr
    scale: Expr

    def at(self, x: Expr, z: Expr, degree: Expr | int) -> Expr:
        return (self.offset + self.scale * x.T * z) ** degree

    def value_at_ones(self, d: int, M: int) -> Fraction | None:
        offset, scale = number_in(self.offset), number_in(self.scale)
        return None if offset is None or scale is None else (offset + scale * d) ** M

    def constants(self, slack: Expr, degree: Expr) -> Expr:
        """What the offset and the scale add to a coefficient."""
        powers = ((self.offset, slack), (self.scale, degree))
        return multiply(base**exponent for base, exponent in powers if base is not ONE)

    def summand(self, term: Term, x: Expr, z: Expr) -> Expr:
        number, powers = self._coefficient(term)
        return multiply([as_expr(number), *starmap(power, powers), term.monomial(x), term.monomial(z)])

    def features(self, terms: Sequence[Term], x: Expr) -> list[Expr]:
        """Thousands of terms share a few coefficients."""
        alike = {(term.coefficient, term.slack): term for term in terms}
        roots = {key: self.root_of_coefficient(term) for key, term in alike.items()}
        return [multiply([roots[term.coefficient, term.slack], *term.factors(x)]) for term in terms]

    def root_of_coefficient(self, term: Term) -> Expr:
        """What is a square comes out of the root."""
        number, powers = self._coefficient(term)
        root = Fraction(isqrt(number.numerator), isqrt(number.denominator))
        outside, inside = (root, Fraction(1)) if root**2 == number else (Fraction(1), number)
        radicand = multiply([as_expr(inside), *(power(base, exponent % 2) for base, exponent in powers)])
        squares = (power(base, exponent // 2) for base, exponent in powers)
        return multiply([as_expr(outside), *squares, ONE if radicand is ONE else Apply("sqrt", radicand)])

    def _coefficient(self, term: Term) -> tuple[Fraction, list[tuple[Expr, int]]]:
        """Its number, and its powers of letters."""
        number, powers = Fraction(term.coefficient), []
        for base, exponent in ((self.offset, term.slack), (self.scale, term.degree)):
            if (value := number_in(base)) is None:
                powers.append((base, exponent))
            else:
                number *= value**exponent
        return number, powers


def read_kernel(formula: Expr, x: Expr, z: Expr, degree: Expr) -> Kernel:
    match formula:
        case Power(Add(terms), exponent) if exponent is degree:
            constants = [term for term in terms if not {x, z} & set(term.symbols)]
            varying = [term for term in terms if term not in constants]
            factors = _factors(varying[0]) if len(varying) == 1 else []
            vectors = [factor for factor in factors if {x, z} & set(factor.symbols)]
            kernel = Kernel(add(constants or [ZERO]), multiply(factor for factor in factors if factor not in vectors))
            is_positive = all((value := number_in(part)) is None or value > 0 for part in (kernel.offset, kernel.scale))
            if vectors in ([x.T, z], [z.T, x]) and is_positive:
                return kernel
    raise DeriveError(
        rf"a polynomial kernel has the form (c + \gamma x^T z)^M with c, \gamma > 0, not {latex(formula)}"
    )


def _factors(expr: Expr) -> list[Expr]:
    match expr:
        case Product(factors):
            return [part for factor in factors for part in _factors(factor)]
        case Inner(left, right):
            return [left.T, right]
        case Quotient(top, bottom):
            return [*_factors(top), 1 / bottom]
    return [expr]


def power(base: Expr, exponent: int) -> Expr:
    return ONE if exponent == 0 else base if exponent == 1 else base**exponent


def expansion(d: int, M: int) -> list[Term]:
    """(t₀ + t₁ + ⋯ + t_d)ᴹ, multiplied out: by degree in t₁, …, t_d, and then as in a dictionary."""
    _refuse_if_too_many(d, M)
    ring = fmpz_mpoly_ctx.get(("t", d + 1), "lex")
    coefficients = (sum(ring.gens()) ** M).coeffs()
    # They come in this order. To ask for each one's d + 1 exponents would take seconds.
    counts = map(Counter, combinations_with_replacement(range(d + 1), M))
    return [
        Term(int(coefficient), count.pop(0, 0), tuple(count.items()))
        for coefficient, count in zip(coefficients, counts, strict=True)
    ]


def multinomial_instances(terms: Sequence[Term]) -> dict[str, bool]:
    """For each multi-index, whether the expansion has the coefficient of the theorem."""
    return {f"the powers {term.powers}": term.coefficient == _multinomial(term) for term in terms}


def _multinomial(term: Term) -> int:
    exponents = [term.slack, *(exponent for _, exponent in term.powers)]
    return factorial(sum(exponents)) // prod(map(factorial, exponents))


def _refuse_if_too_many(d: int, M: int) -> None:
    if max(d, M) > LARGEST_SIZE or comb(d + M, M) > MOST_FEATURES:
        raise DeriveError(
            f"d = {d} and M = {M} give C({d + M}, {M}) {_count_in_brief(d, M)} features; "
            f"the limit is {MOST_FEATURES} features, with d and M at most {LARGEST_SIZE}"
        )


def _count_in_brief(d: int, M: int) -> str:
    if min(d, M) * (d + M).bit_length() > _MOST_BITS_COUNTED:
        return f"≥ 2^{min(d, M)}"
    count = comb(d + M, M)
    return f"= {count}" if count < 10**30 else f"≈ {Decimal(count):.3e}".replace("e+", " × 10^")
