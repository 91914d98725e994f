"""Of all the least-squares solutions, the pseudoinverse picks the shortest."""

import numpy as np

from derive.algebra.calculus.building import inner
from derive.derivations.catalogue.support import references
from derive.derivations.catalogue.support.lecture import LEAST_SQUARES, REGRESSION, Lecture
from derive.derivations.catalogue.support.references import ANY_RANK, Array, trials
from derive.derivations.code import compared
from derive.derivations.model import Derivation
from derive.expr import (
    ZERO,
    Norm,
    Relation,
    add,
    latex,
    substitute,
)


def derive() -> Derivation:
    board = Lecture("pseudoinverse", REGRESSION)
    loss, w = board.read(LEAST_SQUARES), board.letter("w")
    equation = board.equation(board.derivative(loss, w), w)
    normal, result = equation.relation, equation.least_norm_solution(board.tidy)
    board.define(
        "If the columns of $X$ are dependent, many coefficient vectors fit equally well. "
        "The pseudoinverse $X^+$ is the matrix with $X X^+ X = X$ and $X^+ X X^+ = X^+$ "
        "for which $X X^+$ and $X^+ X$ are symmetric. Take",
        rf"\hat{{w}} := {latex(result)}",
    )
    best, defined = board.letter(r"\hat{w}"), board.given
    board.step(substitute(normal, {w: best}), "it solves the normal equations, since $X^T X X^+ = X^T$")
    excess = board.excess(loss, w, best)
    board.step(Relation("=", loss, substitute(loss, {w: best}) + excess), "so no $w$ fits better")

    board.let(latex(normal))
    board.note(f"Now let $w$ be any minimiser, so that ${latex(normal)}$.")
    projection = board.tidy(substitute(result, {board.letter("y"): board.read("X w")}))
    board.step(Relation("=", projection, best), r"its projection on the row space of $X$ is $\hat{w}$")
    parts = (best, w - best)
    board.step(Relation("=", inner(*parts), ZERO), "so the rest of it is orthogonal")
    whole, *squares = (Norm(vector, "") ** 2 for vector in (w, *parts))
    board.step(Relation("=", whole, add(squares)), "by Pythagoras, every other minimiser is longer")

    board.restate(*defined)
    usual = Relation("=", best, board.stationary_point(loss, w))
    board.step(usual, "this is the usual formula", assuming=["X full column rank"])
    comparison = compared("least squares within the row space", _shortest, trials(references.regression, ANY_RANK))
    return board.conclude(result, label=best.name, code=board.formulas(least_norm=result), comparison=comparison)


def _shortest(X: Array, y: Array) -> Array:
    """The first rows of random data span its row space."""
    basis = np.linalg.qr(X[: np.linalg.matrix_rank(X)].T)[0]
    Q, R = np.linalg.qr(X @ basis)
    return basis @ np.linalg.solve(R, Q.T @ y)
