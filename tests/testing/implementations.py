"""Code as people write it, right and wrong. `python -m tests.benchmarks.assertions` runs all of it on many seeds."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
import scipy.stats
from numpy.linalg import det, inv, lstsq, norm, pinv, solve
from scipy.special import expit, logsumexp
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from derive.testing import assert_gradient, assert_implements


class Spec(NamedTuple):
    formula: str
    given: list[str]
    wrt: str | None = None

    def test(self, function: Callable, **options):
        if self.wrt:
            return assert_gradient(function, self.formula, self.wrt, self.given, **options)
        return assert_implements(function, self.formula, self.given, **options)


DATA = ["X: n x d", "y: n", "w: d", r"\lambda > 0", "x_i := X^T e_i"]
CENTRED = [*DATA, r"C := I_n - \frac{1}{n} \mathbf{1} \mathbf{1}^T"]
SQUARE = ["A: n x n", "B: n x n", "u: n", "v: n"]
NORMAL = ["x: d", r"\mu: d", r"\Sigma: d x d", r"\Sigma \succ 0"]

RIDGE = Spec(r"(X^T X + \lambda I)^{-1} X^T y", DATA)
RIDGE_AS_MINIMUM = Spec(r"\arg\min_w \|Xw - y\|^2 + \lambda \|w\|^2", DATA)
INTERCEPT = Spec(r"(X^T C X + \lambda I)^{-1} X^T C y", CENTRED)
OLS = Spec("(X^T X)^{-1} X^T y", [*DATA, "X full column rank"])
OLS_WHERE_DEFINED = Spec("(X^T X)^{-1} X^T y", DATA)
SHORTEST = Spec("X^+ y", DATA)
WEIGHTED = Spec(r"(X^T \operatorname{diag}(p) X)^{-1} X^T \operatorname{diag}(p) y", [*OLS.given, "p: n", "p > 0"])
DUAL = Spec(r"(K + \lambda I)^{-1} y", ["K: n x n", r"K \succeq 0", "y: n", r"\lambda > 0"])
LINEAR_DUAL = Spec(r"(X X^T + \lambda I)^{-1} y", DATA)
POLYNOMIAL = Spec("(1 + x^T z)^M", ["x: d", "z: d", r"M \in \mathbb{N}", r"M \ge 1"])
RBF = Spec(r"\exp(-\gamma \|x - z\|^2)", ["x: d", "z: d", r"\gamma > 0"])
LEVERAGE = Spec(r"\operatorname{diag}(X (X^T X)^{-1} X^T)", OLS.given)
RESIDUAL = Spec(r"(I - X (X^T X)^{-1} X^T) y", OLS.given)
SQUARES = Spec(r"\|Xw - y\|^2", DATA)
SQUARES_GRADIENT = SQUARES._replace(wrt="w")
RIDGE_GRADIENT = Spec(r"\|Xw - y\|^2 + \lambda \|w\|^2", DATA, "w")
QUADRATIC_GRADIENT = Spec("u^T A u", SQUARE, "u")
LOG_DET_GRADIENT = Spec(r"\log \det A", SQUARE, "A")
LOGISTIC = Spec(r"\sum_{i=1}^n \log(1 + \exp(-y_i x_i^T w))", [*DATA, r"y \in \{-1, 1\}^n"])
LOGISTIC_GRADIENT = LOGISTIC._replace(wrt="w")
HINGE_GRADIENT = Spec(r"\sum_{i=1}^n \max(0, 1 - y_i x_i^T w)", LOGISTIC.given, "w")
SOFTMAX = Spec(r"\operatorname{softmax}(u)", SQUARE)
LOG_SUM_EXP = Spec(r"\log \sum_{i=1}^n \exp(u_i)", SQUARE)
GAUSSIAN = Spec(r"-\frac{1}{2} (x - \mu)^T \Sigma^{-1} (x - \mu) - \frac{1}{2} \log \det(2 \pi \Sigma)", NORMAL)
COVARIANCE = Spec(r"\frac{1}{n - 1} X^T C X", [*CENTRED, r"n \ge 2"])
RANK_ONE = Spec("(A + u v^T)^{-1}", [*SQUARE, "A invertible"])
TRACE = Spec(r"\operatorname{tr}(A B)", SQUARE)
SHRINK = Spec(r"\operatorname{sign}(w) \odot \max(\operatorname{abs}(w) - \lambda, 0)", DATA)
L1 = Spec(r"\|w\|_1", DATA)
DIRECTION = Spec(r"w / \|w\|", DATA)
COUNT = Spec(r"\binom{d + M}{M}", [r"d, M \in \mathbb{N}"])


def eye(X):
    return np.eye(X.shape[1])


def ridge(X, y, lam):
    return solve(X.T @ X + lam * eye(X), X.T @ y)


def ridge_by_svd(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


def ridge_by_stacking(X, y, lam):
    return lstsq(np.vstack([X, np.sqrt(lam) * eye(X)]), np.concatenate([y, np.zeros(X.shape[1])]))[0]


def ridge_in_single_precision(X, y, lam):
    X, y = X.astype(np.float32), y.astype(np.float32)
    return solve(X.T @ X + np.float32(lam) * np.eye(X.shape[1], dtype=np.float32), X.T @ y)


def by_qr(X, y):
    Q, R = np.linalg.qr(X)
    return scipy.linalg.solve_triangular(R, Q.T @ y)


def sherman_morrison(A, u, v, sign=-1):
    B = inv(A)
    return B + sign * np.outer(B @ u, v @ B) / (1 + v @ B @ u)


def gaussian(x, mu, Sigma, half=0.5):
    return -0.5 * (x - mu) @ inv(Sigma) @ (x - mu) - half * np.log(det(2 * np.pi * Sigma))


def centre_in_place(X, y, lam):
    X -= X.mean(axis=0)
    return ridge(X, y, lam)


def in_batches(X, y, w):
    return sum(np.sum((X[k : k + 32] @ w - y[k : k + 32]) ** 2) for k in range(0, max(len(y) - 31, 1), 32))


def inverse_or_pseudoinverse_by_shape(X, y):
    return solve(X.T @ X, X.T @ y) if X.shape[0] >= X.shape[1] else X.T @ solve(X @ X.T, y)


CORRECT = {
    "ridge by solve": (RIDGE, ridge),
    "ridge by inverse": (RIDGE, lambda X, y, lam: inv(X.T @ X + lam * eye(X)) @ X.T @ y),
    "ridge by the dual": (RIDGE, lambda X, y, lam: X.T @ solve(X @ X.T + lam * eye(X.T), y)),
    "ridge by SVD": (RIDGE, ridge_by_svd),
    "ridge by stacking": (RIDGE, ridge_by_stacking),
    "ridge in float32": (RIDGE, ridge_in_single_precision),
    "ridge as a list": (RIDGE, lambda X, y, lam: ridge(X, y, lam).tolist()),
    "ridge as a Series": (RIDGE, lambda X, y, lam: pd.Series(ridge(X, y, lam))),
    "ridge against its objective": (RIDGE_AS_MINIMUM, ridge),
    "sklearn Ridge": (RIDGE, lambda X, y, lam: Ridge(lam, fit_intercept=False).fit(X, y).coef_),
    "sklearn Ridge by SVD": (RIDGE, lambda X, y, lam: Ridge(lam, fit_intercept=False, solver="svd").fit(X, y).coef_),
    "sklearn Ridge with intercept": (INTERCEPT, lambda X, y, lam: Ridge(lam).fit(X, y).coef_),
    "sklearn LinearRegression": (OLS, lambda X, y: LinearRegression(fit_intercept=False).fit(X, y).coef_),
    "sklearn LinearRegression, any rank": (
        SHORTEST,
        lambda X, y: LinearRegression(fit_intercept=False).fit(X, y).coef_,
    ),
    "sklearn weights": (WEIGHTED, lambda X, y, p: LinearRegression(fit_intercept=False).fit(X, y, p).coef_),
    "sklearn KernelRidge": (DUAL, lambda K, y, lam: KernelRidge(lam, kernel="precomputed").fit(K, y).dual_coef_),
    "sklearn linear KernelRidge": (LINEAR_DUAL, lambda X, y, lam: KernelRidge(lam).fit(X, y).dual_coef_),
    "sklearn polynomial_kernel": (POLYNOMIAL, lambda x, z, M: polynomial_kernel([x], [z], M, gamma=1)[0, 0]),
    "sklearn rbf_kernel": (RBF, lambda x, z, gamma: rbf_kernel([x], [z], gamma)[0, 0]),
    "normal equations": (OLS_WHERE_DEFINED, lambda X, y: inv(X.T @ X) @ X.T @ y),
    "least squares by QR": (OLS, by_qr),
    "numpy lstsq": (SHORTEST, lambda X, y: lstsq(X, y)[0]),
    "scipy lstsq": (SHORTEST, lambda X, y: scipy.linalg.lstsq(X, y)[0]),
    "pinv": (SHORTEST, lambda X, y: pinv(X) @ y),
    "dual by Cholesky": (DUAL, lambda K, y, lam: scipy.linalg.solve(K + lam * eye(K), y, assume_a="pos")),
    "leverage by QR": (LEVERAGE, lambda X: (np.linalg.qr(X)[0] ** 2).sum(axis=1)),
    "residual, often exactly 0": (RESIDUAL, lambda X, y: y - X @ lstsq(X, y)[0]),
    "squares, expanded": (SQUARES, lambda X, y, w: w @ X.T @ X @ w - 2 * y @ X @ w + y @ y),
    "squares in float32, as a float": (SQUARES, lambda X, y, w: float(norm((X @ w - y).astype(np.float32)) ** 2)),
    "gradient of squares": (SQUARES_GRADIENT, lambda X, y, w: 2 * X.T @ (X @ w - y)),
    "gradient of ridge": (RIDGE_GRADIENT, lambda X, y, w, lam: 2 * (X.T @ X + lam * eye(X)) @ w - 2 * X.T @ y),
    "gradient of a quadratic form": (QUADRATIC_GRADIENT, lambda A, u: (A + A.T) @ u),
    "gradient of log det": (LOG_DET_GRADIENT, lambda A: inv(A).T),
    "logistic loss, naive": (LOGISTIC, lambda X, y, w: -np.log(1 - 1 / (1 + np.exp(y * (X @ w)))).sum()),
    "logistic loss, stable": (LOGISTIC, lambda X, y, w: np.logaddexp(0, -y * (X @ w)).sum()),
    "logistic gradient": (LOGISTIC_GRADIENT, lambda X, y, w: X.T @ (y * (expit(y * (X @ w)) - 1))),
    "hinge gradient": (HINGE_GRADIENT, lambda X, y, w: -X.T @ (y * (y * (X @ w) <= 1))),
    "softmax, naive": (SOFTMAX, lambda u: np.exp(u) / np.exp(u).sum()),
    "logsumexp": (LOG_SUM_EXP, lambda u: logsumexp(u)),
    "Gaussian, literal": (GAUSSIAN, gaussian),
    "Gaussian, scipy": (GAUSSIAN, lambda x, mu, Sigma: scipy.stats.multivariate_normal(mu, Sigma).logpdf(x)),
    "covariance": (COVARIANCE, lambda X: np.atleast_2d(np.cov(X.T))),
    "covariance, sparse": (COVARIANCE, lambda X: scipy.sparse.csr_array(np.atleast_2d(np.cov(X.T)))),
    "Sherman-Morrison": (RANK_ONE, sherman_morrison),
    "trace": (TRACE, lambda A, B: (A * B.T).sum()),
    "soft threshold": (SHRINK, lambda w, lam: w - np.clip(w, -lam, lam)),
    "direction, with a guard": (DIRECTION, lambda w: w / (norm(w) + 1e-12)),
    "count": (COUNT, lambda d, M: comb(d + M, d)),
}

BUGGY = {
    "lost factor": (SQUARES_GRADIENT, lambda X, y, w: X.T @ (X @ w - y)),
    "flipped sign": (SQUARES_GRADIENT, lambda X, y, w: 2 * X.T @ (y - X @ w)),
    "symmetry assumed": (QUADRATIC_GRADIENT, lambda A, u: 2 * A @ u),
    "transpose lost": (LOG_DET_GRADIENT, lambda A: inv(A)),
    "penalised intercept": (INTERCEPT, lambda X, y, lam: ridge(np.c_[X, np.ones(len(X))], y, lam)[:-1]),
    "intercept left on": (RIDGE, lambda X, y, lam: Ridge(lam).fit(X, y).coef_),
    "lambda squared": (RIDGE, lambda X, y, lam: ridge(X, y, lam**2)),
    "lambda halved": (RIDGE, lambda X, y, lam: ridge(X, y, lam / 2)),
    "lambda times n": (RIDGE, lambda X, y, lam: ridge(X, y, lam * len(y))),
    "lambda added to every entry": (RIDGE, lambda X, y, lam: solve(X.T @ X + lam, X.T @ y)),
    "lambda clipped": (RIDGE, lambda X, y, lam: ridge(X, y, max(lam, 0.05))),
    "lambda truncated": (RIDGE, lambda X, y, lam: ridge(X, y, int(lam) or lam)),
    "mean for sum": (SQUARES, lambda X, y, w: np.mean((X @ w - y) ** 2)),
    "norm not squared": (SQUARES, lambda X, y, w: norm(X @ w - y)),
    "column against vector": (SQUARES, lambda X, y, w: np.sum((X @ w[:, None] - y) ** 2)),
    "column returned": (RIDGE, lambda X, y, lam: ridge(X, y[:, None], lam)),
    "squeezed at size 1": (RIDGE, lambda X, y, lam: np.squeeze(ridge(X, y, lam))),
    "wrong only when wide": (RIDGE, lambda X, y, lam: ridge(X, y, lam) if len(X) >= len(X.T) else pinv(X) @ y),
    "wrong only when square": (RIDGE, lambda X, y, lam: ridge(X.T if len(X.T) == len(y) else X, y, lam)),
    "raises when wide": (RIDGE, lambda X, y, lam: solve(X.T @ X + lam * np.eye(min(X.shape)), X.T @ y)),
    "wrong only at low rank": (SHORTEST, inverse_or_pseudoinverse_by_shape),
    "last batch dropped": (SQUARES, in_batches),
    "argument changed": (INTERCEPT, centre_in_place),
    "0.1% too large": (RIDGE, lambda X, y, lam: 1.001 * ridge(X, y, lam)),
    "0.1% in float32": (RIDGE, lambda X, y, lam: np.float32(1.001) * ridge_in_single_precision(X, y, lam)),
    "0.1% in lambda": (RIDGE, lambda X, y, lam: ridge(X, y, 1.001 * lam)),
    "0.1% when wide": (RIDGE, lambda X, y, lam: ridge(X, y, lam) * (1 + 0.001 * (len(X) < len(X.T)))),
    "0.1% in a logistic gradient": (LOGISTIC_GRADIENT, lambda X, y, w: -1.001 * X.T @ (y * expit(-y * (X @ w)))),
    "0.1% in a kernel": (RBF, lambda x, z, gamma: np.exp(-1.001 * gamma * norm(x - z) ** 2)),
    "penalty left out": (RIDGE_GRADIENT, lambda X, y, w, lam: 2 * X.T @ (X @ w - y)),
    "weights squared": (WEIGHTED, lambda X, y, p: lstsq(p[:, None] * X, p * y)[0]),
    "constant left out": (POLYNOMIAL, lambda x, z, M: (x @ z) ** M),
    "default gamma": (POLYNOMIAL, lambda x, z, M: polynomial_kernel([x], [z], M)[0, 0]),
    "label left out": (LOGISTIC_GRADIENT, lambda X, y, w: -X.T @ expit(-y * (X @ w))),
    "wrong base": (LOGISTIC, lambda X, y, w: np.log2(1 + np.exp(-y * (X @ w))).sum()),
    "maximum not added back": (LOG_SUM_EXP, lambda u: np.log(np.exp(u - u.max()).sum())),
    "half left out": (GAUSSIAN, lambda x, mu, Sigma: gaussian(x, mu, Sigma, half=1)),
    "biased covariance": (COVARIANCE, lambda X: np.atleast_2d(np.cov(X.T, bias=True))),
    "update added": (RANK_ONE, lambda A, u, v: sherman_morrison(A, u, v, sign=1)),
    "entrywise product": (TRACE, lambda A, B: (A * B).sum()),
    "negative values forgotten": (SHRINK, lambda w, lam: np.maximum(w - lam, 0)),
    "NaN at zero": (L1, lambda w: np.sum(w**2 / np.abs(w))),
    "off by one": (COUNT, lambda d, M: comb(d + M, d) - (M > 2)),
    "large values clipped": (L1, lambda w: np.abs(w.clip(-100, 100)).sum()),
    "small values dropped": (L1, lambda w: np.abs(w[np.abs(w) > 1e-3]).sum()),
    "rounded to six decimals": (L1, lambda w: np.abs(w.round(6)).sum()),
    "rank cut off": (SHORTEST, lambda X, y: pinv(X, rtol=1e-3) @ y),
    "nothing returned": (L1, lambda w: None),
}
