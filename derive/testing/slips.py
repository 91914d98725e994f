"""The likely slip behind a failure: what the function computes instead, or when it goes wrong."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from derive.expr import DeriveError, Expr, primitive, walk
from derive.expr.plain import plain
from derive.reading import read_expression, small_edits
from derive.testing.references import ExactFormula
from derive.testing.trials import Trial

_MOST_EDITS, _MOST_NODES_EDITED = 250, 4_000
_EDITING_WORK = 100_000
_CLOSE = 1e-4

AT_EXTREMES = "it failed only at very small or large values, or close to singular (a clip or a cut-off?)"


def _matches(got: np.ndarray, other: np.ndarray | None) -> bool:
    if other is None or got.shape != other.shape:
        return False
    return bool(np.abs(got - other).max() <= _CLOSE * np.abs(other).max() + 1e-12)


def _witnesses(failures: list[Trial], trials: list[Trial]) -> list[tuple[Trial, np.ndarray]]:
    """Some failures and a few passes, which an explanation must fit. There are none if a failure has no numbers."""
    if not all(trial.outcome.value is not None and np.isfinite(trial.outcome.value).all() for trial in failures):
        return []
    passes = [trial for trial in trials if trial.error <= _CLOSE * trial.scale]
    chosen = [*failures[:: max(1, len(failures) // 6)], *passes[-3:]]
    return [(t, t.outcome.value) for t in chosen if t.outcome.value is not None]


def by_editing(
    formula: ExactFormula, text: str, finish: Callable[[Expr], Expr], failures: list[Trial], trials: list[Trial]
) -> str | None:
    """A small edit of the formula, with `finish` applied, that gives what the function gives."""
    given, witnesses = (*formula.givens.texts, *formula.givens.assumed), _witnesses(failures, trials)
    if not witnesses:
        return None
    nodes = max(sum(1 for _ in walk(primitive(formula.expr))), len(text) // 4)
    edits = islice(small_edits(text, given), min(_MOST_EDITS, _MOST_NODES_EDITED // nodes))
    for edit in formula.meter.within(_EDITING_WORK, edits):
        try:
            edited = replace(formula, expr=finish(read_expression(edit.text, given).expr))
        except DeriveError:
            continue
        is_known = all(symbol in witnesses[0][0].instance.values for symbol in edited.expr.symbols)
        if is_known and all(_matches(got, edited.value(trial.instance)) for trial, got in witnesses):
            return f"it matches the formula with {edit.description}"
    return None


def by_comparing(failures: list[Trial], trials: list[Trial]) -> str | None:
    """A simple relation between each result and what was expected."""
    witnesses = _witnesses(failures, trials)
    if not witnesses:
        return None
    if all(_matches(got, trial.expected) for trial, got in witnesses):
        return "it is close, but less accurate than rounding explains; for an iterative method, pass rtol="
    for description, change in _changes(witnesses):
        if all(_matches(got, change(trial)) for trial, got in witnesses):
            return description
    return None


def _changes(witnesses: list[tuple[Trial, np.ndarray]]) -> Iterator[tuple[str, Callable[[Trial], np.ndarray]]]:
    first, got = max(witnesses, key=lambda witness: (witness[0].error > 0, witness[0].scale))
    yield "it is the transpose of the expected value", lambda trial: trial.expected.T
    yield "the values are right, but in a column: use .ravel()", lambda trial: trial.expected.reshape(-1, 1)
    yield "the values are right, but in a row: use .ravel()", lambda trial: trial.expected.reshape(1, -1)
    yield "the value is right, but in an array: use .item()", lambda trial: trial.expected.reshape(-1)
    for letter in first.instance.sizes:
        name = plain(letter)
        yield f"it is the expected value divided by {name} (a mean for a sum?)", _scaled_by_size(letter, -1)
        yield f"it is {name} times the expected value (a sum for a mean?)", _scaled_by_size(letter, 1)
    if got.shape == first.expected.shape and first.scale:
        ratio = float(np.vdot(got, first.expected) / np.vdot(first.expected, first.expected))
        yield _described(ratio), lambda trial: ratio * trial.expected


def _scaled_by_size(letter: str, power: int) -> Callable[[Trial], np.ndarray]:
    return lambda trial: trial.expected * float(trial.instance.sizes[letter]) ** power


def _described(ratio: float) -> str:
    simple = Fraction(ratio).limit_denominator(12)
    if simple == 1 or not abs(simple - ratio) <= 1e-6 * abs(ratio):
        return f"it is {ratio:.7g} times the expected value"
    if simple.numerator == 1:
        return f"it matches the expected value without the factor {simple.denominator}"
    return "the sign is flipped" if simple == -1 else f"it is {simple} times the expected value"


def by_circumstance(letters: list[str], failures: list[Trial], trials: list[Trial]) -> str | None:
    """Something that every failure has, while many trials lack it."""
    for description, holds in _circumstances(letters, trials):
        without = [trial for trial in trials if not holds(trial) and trial.scale]
        if len(without) >= 3 and len(failures) >= 2 and all(map(holds, failures)):
            share = len(failures) / sum(map(holds, trials))
            if share >= 0.6:
                return f"it failed only when {description}"
    return None


def _circumstances(letters: list[str], trials: list[Trial]) -> Iterator[tuple[str, Callable[[Trial], bool]]]:
    def sizes(sign: str, *letters: str) -> Callable[[Trial], bool]:
        return lambda trial: _SIGNS[sign](*(trial.instance.sizes.get(letter, 1) for letter in letters))

    def array(name: str, test: Callable[[np.ndarray], object]) -> Callable[[Trial], bool]:
        return lambda trial: bool(test(np.asarray(trial.arguments[name])))

    example = trials[0]
    matrices = [name for name, value in example.arguments.items() if np.ndim(value) == 2]
    for name in matrices:
        if all(len(set(trial.arguments[name].shape)) == 1 for trial in trials):
            yield f"{name} is not symmetric", array(name, lambda A: (A != A.T).any())
    for letter in letters:
        yield f"{plain(letter)} = 1", sizes("=", letter, "")
    for sign in _SIGNS:
        for a, b in combinations(letters, 2):
            yield f"{plain(a)} {sign} {plain(b)}", sizes(sign, a, b)
    for name in matrices:
        yield f"{name} is rank-deficient", array(name, lambda A: np.linalg.matrix_rank(A) < min(A.shape))
        yield f"{name} has dependent columns", array(name, lambda A: np.linalg.matrix_rank(A) < A.shape[1])
    for name in example.arguments:
        yield f"{name} has a negative value", array(name, lambda A: (A < 0).any())


_SIGNS: dict[str, Callable[[int, int], bool]] = {"=": int.__eq__, "<": int.__lt__, ">": int.__gt__, "≠": int.__ne__}
