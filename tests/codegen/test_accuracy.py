"""Digits kept on hard problems, and errors in place of noise."""

import numpy as np
import pytest
import scipy.linalg
import scipy.stats
from scipy.special import expit, log_softmax

from derive import lambdify
from derive.checking.evaluation import evaluate
from derive.codegen import module_source
from derive.reading import read_expression
from tests.codegen.formulas import CENTRED, CLASSES, DATA, GAUSSIAN, SQUARE, WEIGHTED

LEAST_SQUARES = "(X^T X)^{-1} X^T y"
RIDGE = r"(X^T X + \lambda I)^{-1} X^T y"

# NIST's Statistical Reference Datasets. Longley has the response first.
LONGLEY = np.array(
    [
        [60323, 83.0, 234289, 2356, 1590, 107608, 1947],
        [61122, 88.5, 259426, 2325, 1456, 108632, 1948],
        [60171, 88.2, 258054, 3682, 1616, 109773, 1949],
        [61187, 89.5, 284599, 3351, 1650, 110929, 1950],
        [63221, 96.2, 328975, 2099, 3099, 112075, 1951],
        [63639, 98.1, 346999, 1932, 3594, 113270, 1952],
        [64989, 99.0, 365385, 1870, 3547, 115094, 1953],
        [63761, 100.0, 363112, 3578, 3350, 116219, 1954],
        [66019, 101.2, 397469, 2904, 3048, 117388, 1955],
        [67857, 104.6, 419180, 2822, 2857, 118734, 1956],
        [68169, 108.4, 442769, 2936, 2798, 120445, 1957],
        [66513, 110.8, 444546, 4681, 2637, 121950, 1958],
        [68655, 112.6, 482704, 3813, 2552, 123366, 1959],
        [69564, 114.2, 502601, 3931, 2514, 125368, 1960],
        [69331, 115.7, 518173, 4806, 2572, 127852, 1961],
        [70551, 116.9, 554894, 4007, 2827, 130081, 1962],
    ]
)
LONGLEY_CERTIFIED = [
    -3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683,
    -1.03322686717359, -0.0511041056535807, 1829.15146461355,
]  # fmt: skip
WAMPLER1 = np.vander(np.arange(21.0), 6, increasing=True)
NIST = {
    "Longley": (np.column_stack([np.ones(16), LONGLEY[:, 1:]]), LONGLEY[:, 0], np.array(LONGLEY_CERTIFIED)),
    "Wampler1": (WAMPLER1, WAMPLER1.sum(axis=1), np.ones(6)),
}


def pasted(text, given):
    read, module = read_expression(text, given), {}
    exec(module_source({"f": read.expr}, read.givens), module)
    return module["f"]


both_forms = pytest.mark.parametrize("build", [lambdify, pasted])


def digits(got, certified):
    return -np.log10(max(np.abs(got / certified - 1).max(), 1e-16))


def exact(text, given, **values):
    read, (n, d) = read_expression(text, given), values["X"].shape
    entries = {name.replace("lam", r"\lambda"): np.ravel(value).tolist() for name, value in values.items()}
    return np.squeeze(evaluate(read.expr, entries, {"n": n, "d": d}))


def with_condition(n, d, condition, seed=0):
    random, rank = np.random.default_rng(seed), min(n, d)
    U, V = (np.linalg.qr(random.normal(size=(side, rank)))[0] for side in (n, d))
    return U * np.geomspace(1, 1 / condition, rank) @ V.T


@both_forms
@pytest.mark.parametrize("problem", NIST)
def test_least_squares_is_within_a_digit_of_lstsq_on_nist(build, problem):
    X, y, certified = NIST[problem]
    needed = digits(scipy.linalg.lstsq(X, y)[0], certified) - 1
    assert digits(build(LEAST_SQUARES, DATA)(X, y), certified) >= needed
    assert digits(np.linalg.inv(X.T @ X) @ X.T @ y, certified) < needed


@pytest.mark.parametrize(
    "text",
    [
        r"(X^T \operatorname{diag}(p) X)^{-1} X^T (y \odot p)",
        r"(\sum_{i=1}^n p_i x_i x_i^T)^{-1} \sum_{i=1}^n p_i y_i x_i",
        r"(X^T S^{-1} X)^{-1} X^T S^{-1} y",
    ],
)
def test_weighted_fits_keep_the_digits_too(text):
    X, y, certified = NIST["Wampler1"]
    weights = np.eye(21) + 0.5 if "S" in text else np.arange(1, 22)
    assert digits(lambdify(text, [*DATA, "p: n", "S: n x n"])(X, y, weights), certified) > 8


@pytest.mark.parametrize("condition", [1e1, 1e3, 1e6, 1e11])
@pytest.mark.parametrize(
    ("text", "shape"),
    [(LEAST_SQUARES, (20, 6)), (LEAST_SQUARES, (6, 6)), ("X^T (X X^T)^{-1} y", (6, 20)), (RIDGE, (6, 20))],
)
def test_the_error_grows_with_the_condition_number_and_not_its_square(text, shape, condition):
    X = with_condition(*shape, condition)
    values = {"X": X, "y": X @ np.ones(shape[1])} | ({"lam": 1e-30} if text == RIDGE else {})
    expected = exact(text, DATA, **values)
    assert np.abs(lambdify(text, DATA)(**values) - expected).max() <= 2e-15 * condition * np.abs(expected).max()


def test_leverage_under_a_heavy_penalty_does_not_cancel():
    text, X = r"\operatorname{diag}(X (X^T X + \lambda I)^{-1} X^T)", with_condition(3, 8, 10)
    assert digits(lambdify(text, DATA)(X, 1e12), exact(text, DATA, X=X, lam=1e12)) > 13


@pytest.mark.parametrize("lam", [1.0, 1e-7, 1e-11])
def test_woodbury_is_as_accurate_as_a_dense_solve(lam):
    text, X, y = r"(X X^T X \operatorname{diag}(w) X^T + \lambda I)^{-1} y", with_condition(12, 2, 10), np.ones(12)
    values = {"X": X, "y": y, "w": np.array([1.0, 2.0]), "lam": lam}
    expected = exact(text, DATA, **values)
    assert np.abs(lambdify(text, DATA)(**values) - expected).max() <= 1e-14 / lam * np.abs(expected).max()


@both_forms
@pytest.mark.parametrize("shape", [(30, 4), (4, 4), (3, 5), (5000, 3)])
def test_dependent_columns_are_an_error(build, shape):
    fit = build(LEAST_SQUARES, DATA)
    for seed in range(10):
        X = np.random.default_rng(seed).normal(size=shape) * np.geomspace(1, 1e4, shape[1])
        X[:, -1] = 0.3 * X[:, 0] - 1.7 * X[:, 1]
        with pytest.raises(np.linalg.LinAlgError, match="singular"):
            fit(X, np.ones(shape[0]))


@pytest.mark.parametrize("text", ["A^{-1} u", "A^{-1}", r"\log \det A", "A^{-2}", r"\operatorname{tr}(A^{-1})"])
@pytest.mark.parametrize("symmetric", [False, True])
@both_forms
def test_a_singular_matrix_is_an_error(build, text, symmetric):
    function = build(text, SQUARE)
    for seed in range(20):
        B, C = np.random.default_rng(seed).normal(size=(2, 2 + seed, 1 + seed))
        with pytest.raises(np.linalg.LinAlgError, match="singular"):
            function(B @ (B if symmetric else C).T, *[np.ones(len(B))] * ("u" in text))


@pytest.mark.parametrize(
    ("text", "given", "arguments"),
    [
        (r"\operatorname{diag}(u)^{-1} v", SQUARE, ([1, 0], [1, 1])),
        ("(I + u v^T)^{-1} u", SQUARE, ([0.1, 0.2, 0.3], [-1 / 0.3, -1 / 0.6, -1 / 0.9])),
        (r"(X^T \operatorname{diag}(p) X)^{-1} X^T y", WEIGHTED, ([[1, 2], [3, 4], [5, 7]], [1, 1, 1], [0, 0, 1])),
        (RIDGE, DATA, ([[1, 2, 3]], [1], 0)),
    ],
)
def test_a_singular_structured_matrix_is_an_error(text, given, arguments):
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        lambdify(text, given)(*arguments)


def test_units_do_not_pass_for_singularity():
    units, A = np.array([1e-12, 1.0, 1e12]), np.array([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
    solve = lambdify("A^{-1} u", SQUARE)
    for rows in units, units[::-1]:
        np.testing.assert_allclose(solve(rows[:, None] * A * units, rows * A.sum(axis=1)), 1 / units, rtol=1e-13)


@pytest.mark.parametrize("Sigma", [[[2.0, 1], [0, 2]], [[1.0, 2], [2, 1]]], ids=["asymmetric", "indefinite"])
def test_a_matrix_that_breaks_its_givens_still_gets_the_value_of_the_formula(Sigma):
    np.testing.assert_allclose(lambdify(r"\Sigma^{-1} x", GAUSSIAN)([1, 2], Sigma), np.linalg.solve(Sigma, [1, 2]))


@pytest.mark.parametrize(
    "text",
    [
        "X^T C X",
        "(X^T C X)^{-1} X^T C y",
        "y^T C y",
        r"\operatorname{tr}(C X X^T)",
        r"y^T (I - \mathbf{1}_n (\mathbf{1}_n^T \mathbf{1}_n)^{-1} \mathbf{1}_n^T) X",
    ],
)
def test_what_a_projection_removes_costs_no_digits(text):
    data = 1e9 + np.random.default_rng(0).normal(size=(30, 4))
    values = {name: value for name, value in (("X", data[:, 1:]), ("y", data[:, 0])) if name in text}
    assert digits(lambdify(text, CENTRED)(**values), exact(text, CENTRED, **{"X": data[:, 1:], **values})) > 10


@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\|X e_1\|", 5),
        (r"\|X\|_F", 5),
        (r"\|X e_1\|_3", 91 ** (1 / 3)),
        (r"\sum_{i=1}^n \|x_i\|", 7),
        (r"\sqrt{\frac{1}{n} \sum_{i=1}^n \sum_{j=1}^d X_{ij}^2}", 5 / 3**0.5),
        (r"\sqrt{X_{11}^2 + X_{21}^2}", 5),
    ],
)
def test_a_norm_is_in_range_whenever_its_value_is(text, expected, scale):
    assert lambdify(text, DATA)(scale * np.array([[3, 0], [-4, 0], [0, 0]])) / scale == pytest.approx(expected)


Z = np.array([-2000.0, -40.0, 0.5, 40.0, 2000.0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\sigma(u)", expit(Z)),
        (r"\frac{\exp(u)}{1 + \exp(u)}", expit(Z)),
        (r"1 - \sigma(u)", expit(-Z)),
        (r"\log(1 + \exp(u))", np.logaddexp(0, Z)),
        (r"\log \sigma(u)", -np.logaddexp(0, -Z)),
        (r"\log \sum_{i=1}^n \exp(u_i)", 2000.0),
        (r"\log \operatorname{softmax}(u)", log_softmax(Z)),
        (r"\frac{\exp(u) - \exp(-u)}{\exp(u) + \exp(-u)}", np.tanh(Z)),
        (r"\frac{\sum_{i=1}^n u_i e^{u_i}}{\sum_{i=1}^n e^{u_i}}", 2000.0),
        (r"\nabla_u \sum_{i=1}^n \log(1 + e^{u_i})", expit(Z)),
    ],
)
def test_exponentials_do_not_overflow(text, expected):
    np.testing.assert_allclose(lambdify(text, SQUARE)(Z), expected, rtol=1e-13)


def test_the_gradient_of_cross_entropy_is_finite_for_confident_scores():
    gradient = lambdify(r"\nabla_w (-y^T \log \sigma(X w) - (1 - y)^T \log(1 - \sigma(X w)))", DATA)
    y = np.array([1, 0.5, 0, 0.5, 0])
    np.testing.assert_allclose(gradient(np.eye(5), y, Z), expit(Z) - y, atol=1e-12)


def test_each_row_of_a_multiclass_loss_is_shifted_by_its_own_maximum():
    loss = lambdify(r"\sum_{i=1}^n \log(\mathbf{1}^T \exp(W x_i))", CLASSES)
    assert loss([[1000], [-1000]], [[1], [2]]) == 1000


def test_the_logarithm_of_a_probability_is_finite_for_large_counts_and_at_the_ends():
    log_pmf = lambdify(r"\log(\binom{n}{k} p^k (1 - p)^{n - k})", [r"n, k \in \mathbb{N}", r"0 \le p \le 1"])
    assert log_pmf(5000, 2000, 0.4) == pytest.approx(scipy.stats.binom.logpmf(2000, 5000, 0.4))
    assert log_pmf(5, 0, 0) == 0


def test_the_logarithm_of_a_density_is_finite_in_high_dimension():
    text = r"\log \frac{\exp(-\frac{1}{2} x^T \Sigma^{-1} x)}{\sqrt{(2 \pi)^d \det \Sigma}}"
    expected = -0.5 * 500 * (4 + np.log(2 * np.pi * 25))
    assert lambdify(text, GAUSSIAN)(np.full(500, 10), 25 * np.eye(500)) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("text", "positive", "negative"),
    [
        (r"\log(c \det A)", ([[0, 1], [4, 0]], -1), ([[0, 1], [4, 0]], 1)),
        (r"\log \prod_i u_i", ([-1, -4],), ([-1, 4],)),
        (r"\log(c^M)", (-2, 2), (-2, 3)),
    ],
)
def test_the_logarithm_of_a_product_heeds_the_signs_of_its_factors(text, positive, negative):
    function = lambdify(text, ["A: n x n", "u: n", r"c \in \mathbb{R}", r"M \in \mathbb{N}"])
    assert function(*positive) == pytest.approx(np.log(4))
    with pytest.warns(RuntimeWarning):
        assert np.isnan(function(*negative))


def test_log_cosh_does_not_overflow():
    assert lambdify(r"\log \cosh(u)", "u: n")([-1000, 0]) == pytest.approx([1000 - np.log(2), 0])
