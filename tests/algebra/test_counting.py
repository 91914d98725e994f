import pytest

from derive.algebra.counting import holds_by_counting
from derive.checking.search import Counterexample, search
from derive.reading import read_claim
from tests.algebra.known_claims import COUNTING, NK, N

REAL = r"; x \in \mathbb{R}"
FALSE_AT_AN_EDGE = [
    (r"\sum_{k=0}^{n} (-1)^k \binom{n}{k} = 0", N),
    (r"\sum_{k=1}^{n} \binom{n}{k} = 2^n", N),
    (r"\sum_{k=0}^{n - 1} \binom{n}{k} = 2^n", N),
    (r"\sum_{k=1}^{n} \frac{1}{n} = 1", N),
    (r"\sum_{k=2}^{n} 1 = n - 1", N),
    (r"\sum_{i=1}^n \sum_{j=3}^{i} 1 = \frac{n (n + 1)}{2} - 2n", N),
    (r"\prod_{k=2}^{n} \frac{k}{k - 1} = n", N),
    (r"\binom{n - 1}{k} = \binom{n - 1}{n - 1 - k}", NK),
    (r"\binom{n}{k} \ge 1", NK),
    (r"\binom{n - 1}{n} = 0", N),
    (r"\sum_{k=0}^{M} \binom{k + d - 1}{d - 1} = \binom{M + d}{d}", r"d, M \in \mathbb{N}"),
    (r"\sum_{k=0}^{M} \binom{d}{k} = 2^d", r"d, M \in \mathbb{N}"),
    (r"0^n = 0", N),
    (r"n! \ge 2^n", rf"{N}; n \ge 3"),
    (r"2^n \ge n^2", N),
    (r"2^n > n + 1", rf"{N}; n \ge 1"),
    (r"n! \le 10^n", N),
    (r"(1 + x)^n \ge 1 + n x", N + REAL),
    (r"x^n > 0", N + REAL + r"; x \ge 0"),
    (r"\binom{n}{4} + \binom{n}{2} + 1 = 2^{n-1}", rf"{N}; n \ge 1"),
]


def read(text, given):
    statement = read_claim(text, given)
    return statement.links[0].claim, statement.givens


@pytest.mark.parametrize(("text", "given"), COUNTING)
def test_true_claims_are_proved(text, given):
    assert holds_by_counting(*read(text, given))


@pytest.mark.parametrize(("text", "given"), FALSE_AT_AN_EDGE)
def test_a_claim_that_fails_only_at_an_edge_is_not_proved(text, given):
    claim, givens = read(text, given)
    assert holds_by_counting(claim, givens) is None
    assert isinstance(search(claim, givens, seed=0, proved=False), Counterexample)


@pytest.mark.parametrize("text", [r"(n + m + 1)^{200} = 1", r"(10^9)! = n", r"\binom{n}{10^6} = 1", r"9^{9^{9^9}} = n"])
def test_huge_values_are_not_worked_out(text):
    assert holds_by_counting(*read(text, r"n, m \in \mathbb{N}")) is None
