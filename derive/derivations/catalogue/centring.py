"""Leaving the intercept out of the penalty is the same as centring the data."""

from derive.derivations.catalogue.support import references
from derive.derivations.catalogue.support.lecture import PENALISED, Lecture
from derive.derivations.catalogue.support.references import ANY_RANK, Array, trials
from derive.derivations.code import compared
from derive.derivations.model import Derivation
from derive.expr import (
    Derivative,
    Named,
    Norm,
    Relation,
    latex,
    primitive,
    rewrite,
    substitute,
)


def derive() -> Derivation:
    board = Lecture("centring", [*PENALISED, r"w_0 \in \mathbb{R}"])
    loss = board.read(r"\|X w + w_0 \mathbf{1} - y\|^2 + \lambda \|w\|^2")
    w, intercept = board.letter("w"), board.letter("w_0")
    board.let(f"f(w, w_0) := {latex(loss)}")
    board.define(
        f"The objective is $f(w, w_0) = {latex(loss)}$. The means of the features and of the response are",
        r"\bar{x} := \frac{1}{n} X^T \mathbf{1}",
        r"\bar{y} := \frac{1}{n} \mathbf{1}^T y",
    )
    slope = board.derivative(loss, intercept)
    board.step(Relation("=", Derivative(board.read("f(w, w_0)"), intercept), slope), "differentiate by the intercept")
    solved = board.stationary_point(loss, intercept)
    board.step(f"{latex(slope)} = 0 \\iff w_0 = {latex(solved)}", "set this to zero")
    ones = board.read(r"\mathbf{1}_n")
    at_means = {board.letter("X"): ones * board.read(r"\bar{x}").T, board.letter("y"): board.read(r"\bar{y}") * ones}
    best_intercept = board.simplified(substitute(solved, at_means))
    board.step(Relation("=", solved, best_intercept), "so the fit passes through the means")

    board.define("Centre the data:", r"X_c := X - \mathbf{1} \bar{x}^T", r"y_c := y - \bar{y} \mathbf{1}")
    uncentred = {data: board.letter(f"{data.name}_c") + mean for data, mean in at_means.items()}
    profile = substitute(substitute(loss, {intercept: best_intercept}), uncentred)
    centred = rewrite(profile, lambda node: node.map(board.expanded) if isinstance(node, Norm) else node)
    board.step(
        Relation("=", board.read("f(w, w_0)"), centred + board.excess(loss, intercept, best_intercept)),
        "the objective splits into ridge on the centred data, and a square that this intercept makes zero",
    )
    best = board.minimize(centred, w, "so the slopes are those of ridge on the centred data")
    fitted = substitute(best_intercept, {w: Named(r"\hat{w}", (), (), best)})
    comparison = compared("least squares on the stacked system", _stacked, trials(references.penalised, ANY_RANK))
    return board.conclude(
        rf"{latex(best)}, \quad {latex(fitted)}",
        label=r"\hat{w}, \quad \hat{w}_0",
        code=board.formulas(slopes=best, intercept=primitive(fitted)),
        comparison=comparison,
    )


def _stacked(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    coefficients = references.stacked_least_squares(references.with_ones(X), y, lam, free=1)
    return coefficients[:-1], coefficients[-1]
