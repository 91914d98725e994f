"""Ridge shrinks each singular direction, the weak ones most, and sets none to zero."""

import numpy as np

from derive.derivations.catalogue.least_squares_svd import THIN_SVD, decomposed
from derive.derivations.catalogue.support import references
from derive.derivations.catalogue.support.lecture import LEAST_SQUARES, PENALISED, RIDGE, Lecture
from derive.derivations.catalogue.support.references import TALL, Array, Sample, trials
from derive.derivations.code import compared
from derive.derivations.model import Derivation
from derive.expr import (
    ONE,
    Relation,
    identity,
    latex,
    rewrite,
    substitute,
)


def derive() -> Derivation:
    board = Lecture("ridge-shrinkage", [*THIN_SVD, r"\lambda > 0"])
    w, V = board.letter("w"), board.letter("V")
    ridge, plain = (board.stationary_point(board.read(loss), w) for loss in (RIDGE, LEAST_SQUARES))
    board.define(
        "Compare ridge with least squares:", rf"\hat{{w}} := {latex(ridge)}", rf"\tilde{{w}} := {latex(plain)}"
    )
    shrunk, unshrunk = board.letter(r"\hat{w}"), board.letter(r"\tilde{w}")
    coordinates = {}
    for estimate, loss in ((unshrunk, LEAST_SQUARES), (shrunk, RIDGE)):
        turned = substitute(board.unfolded(board.read(loss)), {w: V * w})
        coordinates[estimate] = board.stationary_point(turned, w)
    board.step(
        Relation("=", V.T * unshrunk, coordinates[unshrunk]),
        "in the coordinates of $V$, least squares divides by each singular value",
    )
    board.note("Ridge damps that division.")
    board.step(Relation("=", V.T * shrunk, coordinates[shrunk]), "solve for ridge")
    factors = board.tidy(substitute(coordinates[shrunk], {board.letter("y"): board.read(r"U \Sigma V^T") * unshrunk}))
    board.step(Relation("=", V.T * shrunk, factors), r"in terms of $\tilde{w}$")

    board.let("s > 0", r"s \in \mathbb{R}")
    gain = board.tidy(board.derivative(factors, unshrunk) * V)
    entries = {board.letter(r"\Sigma"): board.letter("s"), identity(V.shape.rows): ONE}
    board.step(
        f"0 < {latex(board.tidy(rewrite(gain, lambda node: entries.get(node, node))))} < 1",
        "so a coordinate with the singular value $s > 0$ shrinks, the more so the smaller $s$ is, but never to zero",
    )
    board.restate(*PENALISED, rf"\hat{{w}} := {latex(ridge)}")
    # Differentiate the normal equations by λ, and solve for the change in the coefficients.
    normal = board.equation(board.derivative(board.read(RIDGE), w), w)
    moved = normal.left * w + board.derivative(normal.left * shrunk - normal.value, board.letter(r"\lambda"))
    rate = board.tidy(2 * shrunk.T * board.equation(moved, w).solution(board.tidy))
    board.step(
        rf"\frac{{\partial}}{{\partial \lambda}} \|\hat{{w}}\|^2 = {latex(rate)} \le 0",
        "a larger penalty never gives longer coefficients",
    )
    board.restate(*board.stated)
    result = V * coordinates[shrunk]
    board.step(Relation("=", ridge, result), "back in the original coordinates, one SVD gives ridge at every penalty")
    comparison = compared("least squares on the stacked system", _stacked, trials(_penalised, TALL))
    return board.conclude(result, label=shrunk.name, code=board.formulas(ridge_svd=result), comparison=comparison)


def _penalised(random: np.random.Generator, *size: int) -> Sample:
    return decomposed(random, *size) | {"lam": random.uniform(0.1, 5)}


def _stacked(U: Array, Sigma: Array, V: Array, y: Array, lam: float) -> Array:
    return references.stacked_least_squares(U @ Sigma @ V.T, y, lam)
