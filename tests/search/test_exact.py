"""Exact and interval arithmetic, against NumPy, SciPy and the standard library."""

import math
from random import Random

import numpy as np
import pytest
import scipy.linalg
from flint import arb, arb_mat, fmpq, fmpq_mat

from numeric.exact import Imprecise, Truth, Undefined, families, functions, linear, precision, scalars, spectral
from numeric.exact.comparison import definite, positive, vanishes
from numeric.exact.duals import Dual, primal
from numeric.exact.families import Mood, Source
from numeric.exact.matrices import column, diagonal, identity, scalar, scaled
from numeric.exact.products import times
from numeric.exact.roots import find_root, quadratic_roots
from numeric.exact.sequences import estimate, extrapolated, rational_functions, rational_limit


@pytest.fixture(autouse=True)
def working_precision():
    with precision(256):
        yield


def floats(a):
    return np.array([[float(x) for x in row] for row in a.tolist()])


def drawn(family, rows, cols, rank, seed, mood=Mood.GENERIC):
    return family(Source(Random(seed), mood), rows, cols, rank)


def test_overlap_alone_is_not_agreement():
    huge = arb(300).exp()
    with pytest.raises(Imprecise):
        vanishes(scalar(huge + 1 - huge - 7))
    with precision(1024):
        huge = arb(300).exp()
        assert vanishes(scalar(huge + 1 - huge - 7)) is Truth.FALSE
        assert vanishes(scalar(huge + 1 - huge - 1)) is Truth.LIKELY


def test_a_tie_supports_only_the_weak_inequality():
    tie = arb(2).sqrt() ** 2 - 2
    assert positive([tie], strictly=False) is Truth.LIKELY
    assert positive([tie], strictly=True) is Truth.UNLIKELY
    assert positive([fmpq(0)], strictly=True) is Truth.FALSE


@pytest.mark.parametrize(
    ("rows", "weak", "strict"),
    [
        ([[2, 1], [1, 2]], True, True),
        ([[1, 1], [1, 1]], True, False),
        ([[0, 0], [0, -1]], False, False),
        ([[0, 1], [1, 0]], False, False),
        ([[2, 1], [0, 2]], False, False),
    ],
)
def test_definiteness_is_exact_at_singular_matrices_and_includes_symmetry(rows, weak, strict):
    assert definite(fmpq_mat(rows), strictly=False) is Truth.of(weak)
    assert definite(fmpq_mat(rows), strictly=True) is Truth.of(strict)


@pytest.mark.parametrize("rank", range(4))
def test_pseudoinverse_and_root_agree_with_scipy_at_every_rank(rank):
    a = drawn(families.general, 4, 3, rank, rank)
    np.testing.assert_allclose(floats(linear.pseudoinverse(a)), np.linalg.pinv(floats(a)), atol=1e-10)
    gram = a.transpose() * a
    values = [float(x) for x in spectral.eigenvalues(gram)]
    np.testing.assert_allclose(values, scipy.linalg.svdvals(floats(a)) ** 2, atol=1e-8)
    root = spectral.symmetric_root(gram)
    assert vanishes(root * root - gram) >= Truth.LIKELY
    assert definite(root, strictly=False) >= Truth.LIKELY


def test_spectra_of_enclosures_enclose_the_truth():
    a = scaled(fmpq_mat([[2, 1, 0], [1, 2, 0], [0, 0, 3]]), arb(2).sqrt())
    for value, expected in zip(spectral.eigenvalues(a), (3, 3, 1), strict=True):
        assert value.overlaps(expected * arb(2).sqrt())
    root = spectral.symmetric_root(a)
    assert (root * root).overlaps(a)


@pytest.mark.parametrize(
    "compute",
    [
        lambda: scalars.FUNCTIONS["log"](fmpq(-1)),
        lambda: scalars.power(fmpq(-8), fmpq(1, 3)),
        lambda: scalars.power(fmpq(0), fmpq(-1)),
        lambda: scalars.natural_factorial(fmpq(1, 2)),
        lambda: spectral.eigenvalues(fmpq_mat([[0, 1], [-1, 0]])),
        lambda: spectral.symmetric_root(fmpq_mat([[-1]])),
        lambda: functions.apply("abs", Dual(scalar(0), scalar(1), 1)),
        lambda: functions.eigenvalue(Dual(identity(2), identity(2), 1), 1),
    ],
)
def test_an_undefined_value_is_not_an_enclosure(compute):
    with pytest.raises(Undefined):
        compute()


def test_values_stay_rational_where_they_are():
    assert scalars.power(fmpq(8, 27), fmpq(-2, 3)) == fmpq(9, 4)
    assert scalars.power(fmpq(0), fmpq(0)) == 1
    assert type(scalars.FUNCTIONS["exp"](fmpq(0))) is fmpq
    assert [scalars.binomial(fmpq(top), fmpq(3)) for top in (2, 5, -2)] == [0, 10, -4]
    assert scalars.binomial(fmpq(1, 2), fmpq(2)) == fmpq(-1, 8)


def test_huge_values_become_enclosures():
    assert math.isclose(float(scalars.natural_factorial(fmpq(10**9)).log()), math.lgamma(10**9 + 1))
    assert scalars.power(fmpq(-3), fmpq(10**12 + 1)) < 0


SMOOTH = {
    **{name: lambda a, name=name: functions.apply(name, a) for name in scalars.FUNCTIONS},
    "inverse": functions.inverse,
    "determinant": functions.determinant,
    "pseudoinverse": functions.pseudoinverse,
    "root": functions.symmetric_root,
    "eigenvalue": lambda a: functions.eigenvalue(a, spectral.eigenvalues(primal(a))[1]),
    "cube": lambda a: functions.matrix_power(a, scalar(-3)),
    "own power": lambda a: functions.entry_power(a, a),
    "fractional power": lambda a: functions.entry_power(a, scalar(fmpq(3, 2))),
    "quotient": lambda a: functions.quotient(times(a, a), a),
}
POINT, WAY, STEP = fmpq_mat([[9, 1], [1, 5]]) / 2, fmpq_mat([[1, 2], [2, -3]]), fmpq(1, 10**20)


def differences(function):
    before, here, after = (function(POINT + WAY * (STEP * k)) for k in (-1, 0, 1))
    return floats((after - before) / (2 * STEP)), floats((after - here - here + before) / STEP**2)


@pytest.mark.parametrize("name", SMOOTH)
def test_dual_numbers_agree_with_differences_to_second_order(name):
    first, second = differences(SMOOTH[name])
    result = SMOOTH[name](Dual(Dual(POINT, WAY, 1), WAY, 2))
    np.testing.assert_allclose(floats(result.value.slope), first, atol=1e-12)
    np.testing.assert_allclose(floats(result.slope.slope) if type(result.slope) is Dual else 0, second, atol=1e-12)


def test_differences_reject_a_wrong_rule_for_the_inverse():
    assert not np.allclose(floats(-(POINT**-2) * WAY), differences(functions.inverse)[0])


def test_the_determinant_has_a_slope_at_a_singular_matrix():
    assert functions.determinant(Dual(fmpq_mat([[1, 2], [2, 4]]), identity(2), 1)).slope == scalar(5)


@pytest.mark.parametrize("kind", [fmpq_mat, arb_mat])
def test_a_linear_system_is_solved_from_any_point(kind):
    system = linear.LinearSystem(kind([[1, 2, 3], [0, 1, 1]]), column([-6, -2]))
    assert system.solvable is Truth.TRUE
    for solution in (system.nearest(column([5, 0, 1])), system.completed(column([5, 0, 1]))):
        assert vanishes(system.coefficients * solution + system.constants) >= Truth.LIKELY
    assert linear.LinearSystem(fmpq_mat([[1, 1], [2, 2]]), column([1, 1])).solvable is Truth.FALSE


@pytest.mark.parametrize("mood", Mood)
def test_families_have_their_structure_in_every_mood(mood):
    q, p, n = (drawn(each, 4, 4, 2, 1, mood) for each in (families.orthonormal, families.idempotent, families.normal))
    assert q.transpose() * q == identity(4)
    assert p * p == p and p.rank() == 2
    assert n * n.transpose() == n.transpose() * n
    assert not (drawn(families.nilpotent, 4, 4, 2, 1, mood) ** 4)
    assert definite(drawn(families.semidefinite, 4, 4, 2, 1, mood), strictly=False) is Truth.TRUE


def test_orthogonal_matrices_have_both_determinants():
    assert {drawn(families.orthonormal, 3, 3, 3, seed).det() for seed in range(10)} == {1, -1}


def test_a_root_is_rational_where_it_can_be():
    stops = [fmpq(0), fmpq(4)]
    assert find_root(lambda t: 9 * t * t - 49, stops) == fmpq(7, 3)
    assert find_root(lambda t: t * t - 2, stops).overlaps(arb(2).sqrt())
    assert find_root(lambda t: t * t + 2, stops) is None


def test_a_double_root_is_found_though_the_sign_never_changes():
    assert set(quadratic_roots(lambda t: (3 * t - 7) ** 2)) == {fmpq(7, 3)}
    assert quadratic_roots(lambda t: 6 - t - t * t) == [2, -3]
    assert quadratic_roots(lambda t: t * t + 1) == []


def test_eigenvalues_that_nearly_coincide_are_still_enclosed_narrowly():
    with precision(4096):
        q = drawn(families.orthonormal, 5, 5, 5, 0)
        a = scaled(q * diagonal([1, 1, 1, 0, 0]) * q.transpose(), arb(2).sqrt())
        assert (
            vanishes(column(spectral.eigenvalues(a)) - scaled(column([1, 1, 1, 0, 0]), arb(2).sqrt())) is Truth.LIKELY
        )
        assert vanishes(spectral.symmetric_root(a) ** 2 - a) is Truth.LIKELY


def test_the_limit_of_a_rational_function_is_exact_however_late_it_settles():
    points = [fmpq(k) for k in range(5)]
    (function,) = rational_functions(points, [scalar(3 * t * t / (t * t + 10**500)) for t in points])
    assert rational_limit(*function) == fmpq(3)


def test_only_a_sequence_that_settles_gets_an_estimate():
    sums = {n: scalar(sum(fmpq(1, k * k) for k in range(1, n + 1))) for n in range(100, 160, 2)}
    assert extrapolated(sums)[0, 0].overlaps(arb.pi() ** 2 / 6)
    with pytest.raises(Imprecise):
        estimate(list(sums.values()))
