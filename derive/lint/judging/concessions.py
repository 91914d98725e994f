"""What a document may leave unsaid. A link that holds under one of these is skipped, and the reason names it."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from derive.expr import Inverse, Norm, Symbol, primitive, sizes_in, walk
from derive.expr.plain import plain
from derive.lint.formulas.names import first_name, has_derivative, keys_of
from derive.lint.judging.conventions import means
from derive.lint.judging.trials import Trial, alone_and_together

_AS_FROBENIUS = re.compile(r"(\\\||\|\||Vert)(?: ?_(?:2|\{2\})|(?= ?\^))")
_SENSITIVE_TO_SIGNS = re.compile(r"\\sqrt|\\log|\\ln|\||[vV]ert|/ ?2\}|\^\{-?\\frac|\\[lg]eq?\b")
_USUALLY_DIAGONAL = ("D", "W", "S", r"\Lambda", r"\Sigma")


class Concession(NamedTuple):
    reason: str
    trial: Trial


def first_that_holds(concessions: Iterator[Concession]) -> str:
    return next((reason for reason, trial in concessions if not trial.dropped and trial.survives_many), "")


def saves_a_solution(trial: Trial) -> bool:
    """Samples seldom meet both an equation and a concession, so here it must be seen to hold."""
    return any(other.passing for _, other in chain(on_matrices(trial), on_bars(trial)))


def _giving(trial: Trial, givens: Sequence[str]) -> Concession:
    return Concession(f"it holds given {', '.join(givens)}; add that given", trial.supposing(*givens))


def _symbols(trial: Trial) -> list[Symbol]:
    return [symbol for symbol in trial.readings[0][0].symbols if not symbol.integer]


def _giving_each(trial: Trial, symbols: Sequence[Symbol], pattern: str) -> Iterator[Concession]:
    return (_giving(trial, [pattern.format(each.name) for each in group]) for group in alone_and_together(symbols, 4))


def on_matrices(trial: Trial) -> Iterator[Concession]:
    matrices = [symbol for symbol in _symbols(trial) if not symbol.shape.is_vector and not symbol.shape.is_scalar]
    squares = [symbol for symbol in matrices if symbol.shape.is_square]
    yield from _giving_each(trial, squares, "{} symmetric")
    yield from _giving_each(trial, squares, "{} positive definite")
    definite = [first_name(fact.text).spelling for fact in trial.facts if "definite" in fact.text]
    others = [symbol for symbol in matrices if "X" not in symbol.name and symbol.name not in definite]
    inverted = [node.arg for node in walk(primitive(trial.readings[0][0])) if isinstance(node, Inverse)]
    # Who writes V⁻¹ and never Vᵀ does not take V to be orthogonal.
    others = [symbol for symbol in others if symbol not in inverted or symbol.T in trial.nodes]
    yield from _giving_each(trial, others, "{0}^T {0} = I")
    yield from _giving_each(trial, [m for m in squares if m not in inverted], "{} orthogonal projection")
    diagonal = [symbol for symbol in squares if first_name(symbol.name).letter in _USUALLY_DIAGONAL]
    yield from _giving_each(trial, diagonal, "{} diagonal")
    frames = [symbol for symbol in matrices if first_name(symbol.name).letter in "UVQP" and symbol not in diagonal]
    if frames and diagonal:
        yield _giving(trial, [*(f"{m.name}^T {m.name} = I" for m in frames), *(f"{m.name} diagonal" for m in diagonal)])


def on_signs(trial: Trial) -> Iterator[Concession]:
    if _SENSITIVE_TO_SIGNS.search(" ".join((trial.claim, *trial.given))):
        numbers = [symbol for symbol in _symbols(trial) if symbol.shape.is_scalar]
        vectors = [symbol for symbol in _symbols(trial) if symbol.shape.is_vector and f"{symbol.name}_" in trial.claim]
        if numbers or vectors:
            yield _giving(trial, [f"{symbol.name} > 0" for symbol in (*numbers, *vectors)])


def on_sizes(trial: Trial) -> Iterator[Concession]:
    """In tr(I) = d, nothing but the d tells the size of I."""
    claim = trial.readings[0][0]
    stated = {key for given in trial.given for key in keys_of(given)}
    numbers = [symbol for symbol in claim.symbols if symbol.shape.is_scalar and symbol.name in "nmdpkrNMDK"]
    for size in (size for size in sizes_in(claim) if size.name not in stated):
        for number in (number for number in numbers if number.name != size.name):
            if (sized := trial.supposing(f"{number.name} = {size.name}")).passing:
                yield Concession(f"it holds if {number.name} is the size of its matrices; declare their shapes", sized)


def on_bars(trial: Trial) -> Iterator[Concession]:
    if definitions := means(trial.claim, trial.facts):
        reason = f"it holds if a bar is a mean; add the given {definitions[0].text}"
        yield Concession(reason, trial.adding(*definitions))


def on_layout(trial: Trial, left: str, right: str) -> Iterator[Concession]:
    if has_derivative(trial.claim):
        yield Concession("it holds in the other layout of a derivative", Trial(f"({left})^T = {right}", trial.facts))


def on_norms(trial: Trial) -> Iterator[Concession]:
    if any(isinstance(node, Norm) and not (node.arg.shape.is_row or node.arg.shape.is_column) for node in trial.nodes):
        claim, *texts = (_AS_FROBENIUS.sub(r"\1_F", text) for text in (trial.claim, *(f.text for f in trial.facts)))
        facts = [fact._replace(text=text) for fact, text in zip(trial.facts, texts, strict=True)]
        yield Concession("it holds in the Frobenius norm; write that as ‖·‖_F", Trial(claim, facts))


def factors(trial: Trial) -> list[str]:
    """The constants that authors drop from an expression that is 0."""
    claim = trial.readings[0][0]
    letters = [symbol.name for symbol in claim.symbols if symbol.shape.is_scalar][:3]
    scales = ["", *(form.format(name) for name in letters for form in ("{}", "{}^{{-1}}", "{}^2", "{}^{{-2}}"))]
    return [
        f"{sign}{number} {scale}" for scale in scales for number in ("1", "2", r"\frac{1}{2}") for sign in ("", "-")
    ]


def on_factors(trial: Trial, left: str, right: str) -> Iterator[Concession]:
    for factor in factors(trial)[1:]:
        reason = f"it holds up to the factor {plain(factor.removeprefix('1 '))}, in a chain that equals 0"
        yield Concession(reason, Trial(rf"{left} = ({factor}) ({right})", trial.facts))


def on_vectors(trial: Trial, *, except_for: str = "") -> Iterator[Concession]:
    vectors = [symbol for symbol in _symbols(trial) if symbol.shape.is_column and not symbol.shape.is_scalar]
    vectors = [symbol for symbol in vectors if first_name(symbol.name).key != except_for]
    for pattern in (r"\|{}\| = 1", r"\mathbf{{1}}^T {} = 0", r"\mathbf{{1}}^T {} = 1"):
        yield from _giving_each(trial, vectors, pattern)
    pairs = [f"{a.name}^T {b.name} = 0" for a, b in combinations(vectors[:4], 2) if a.shape == b.shape]
    yield from (_giving(trial, [pair]) for pair in pairs)
    for signs in (r"\{{0, 1\}}", r"\{{-1, 1\}}"):
        labels = [symbol for symbol in _symbols(trial) if first_name(symbol.name).letter in ("y", "t", "z")]
        yield from _giving_each(trial, labels[:1], r"{} \in " + signs)
