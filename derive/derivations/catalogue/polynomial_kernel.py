"""A polynomial kernel is an inner product of scaled monomials, whose scales can be read off its expansion."""

from collections.abc import Iterator, Sequence
from functools import partial
from inspect import signature
from itertools import product
from typing import Any

from derive.derivations.blackboard import Blackboard
from derive.derivations.catalogue import TITLES
from derive.derivations.catalogue.support.monomials import Kernel, Term, expansion, multinomial_instances, read_kernel
from derive.derivations.code import Formulas, Function, compared
from derive.derivations.model import CrossCheck, Derivation
from derive.expr import ONE, Block, Expr, add, as_expr, integer_symbol, latex, size, symbol

MOST_VERIFIED_IN_FULL = 200
_LONGEST_COLUMN = 10


def derive(d: int = 2, M: int = 2, kernel: str = "(1 + x^T z)^M", given: Sequence[str] = ()) -> Derivation:
    terms = expansion(d, M)
    board = Blackboard(
        "polynomial-kernel",
        TITLES["polynomial-kernel"],
        [r"x, z \in \mathbb{R}^d", r"M \in \mathbb{N}", r"M \ge 1", *given],
    )
    parts = read_kernel(board.read(kernel), *map(board.read, "xzM"))
    _state_features(board, parts)

    board.restate(rf"x, z \in \mathbb{{R}}^{{{d}}}", *given)
    board.note(f"Now take $d = {d}$ and $M = {M}$, which give {len(terms)} features.")
    x, z = symbol("x", size(d)), symbol("z", size(d))
    fixed = parts.at(x, z, M)
    features = parts.features(terms, x)
    if len(terms) <= MOST_VERIFIED_IN_FULL:
        _read_off_in_full(board, fixed, [parts.summand(term, x, z) for term in terms], features)
    else:
        _read_off_abridged(board, fixed, parts, terms, x, z)
    _contrast_unscaled(board, parts, terms, d, M)

    column = Block(tuple((feature,) for feature in features))
    board.restate(rf"x, z \in \mathbb{{R}}^{{{d}}}", *given)
    kernel_code = board.formulas(kernel=fixed)
    return board.conclude(
        _shown(features),
        label=r"\phi(x)",
        code=Formulas({"features": column}, kernel_code.givens, by_rows=x),
        comparison=partial(_compare, kernel_code, d),
    )


def _state_features(board: Blackboard, kernel: Kernel) -> None:
    """The expansion and the features for every d and M."""

    whole = latex(kernel.at(*map(board.read, "xzM")))
    in_entries = (kernel.offset + kernel.scale * board.read(r"\sum_{j=1}^d x_j z_j")) ** board.read("M")
    board.step(f"{whole} = {latex(in_entries)}", "the base of the kernel is a sum of $d + 1$ terms")

    slack = integer_symbol("a_0")
    constants = kernel.constants(slack, board.read("M") - slack)
    weight = r"\frac{M!}{a_0! \cdots a_d!}" + ("" if constants is ONE else f" {latex(constants)}")
    board.note(r"Write $x^a$ for the monomial $x_1^{a_1} \cdots x_d^{a_d}$.")
    grid = ((d, M) for d, M in product(range(1, 5), repeat=2))
    board.cite(
        rf"{whole} = \sum_{{a_0 + \dots + a_d = M}} {weight} x^a z^a",
        "by the multinomial theorem",
        {f"d = {d}, M = {M}": all(multinomial_instances(expansion(d, M)).values()) for d, M in grid},
    )

    board.note(
        r"Share each coefficient between $x$ and $z$. The kernel is then $\phi(x)^T \phi(z)$, with the features "
        rf"$$\phi_a(x) = \sqrt{{{weight}}} \, x^a.$$"
    )


def _read_off_in_full(board: Blackboard, kernel: Expr, summands: list[Expr], features: list[Expr]) -> None:
    expanded = latex(add(summands))
    board.step(f"{latex(kernel)} = {expanded}", "multiply out")
    board.let(rf"\phi(x) := {latex(Block(tuple((feature,) for feature in features)))}")
    board.note(rf"Scale each monomial by the square root of its coefficient: $$\phi(x) = {_shown(features)}.$$")
    board.step(rf"\phi(x)^T \phi(z) = {latex(kernel)}", "the inner product gives back each term")


def _read_off_abridged(board: Blackboard, fixed: Expr, kernel: Kernel, terms: list[Term], x: Expr, z: Expr) -> None:
    first = add(kernel.summand(term, x, z) for term in terms[:3])
    board.cite(
        rf"{latex(fixed)} = {latex(first)} + \dots + {latex(kernel.summand(terms[-1], x, z))}",
        "by the multinomial theorem, held against the expansion at every multi-index",
        multinomial_instances(terms),
    )
    largest = max(terms, key=lambda term: term.coefficient)
    at_x, at_z = (kernel.features([largest], vector)[0] for vector in (x, z))
    board.step(
        f"{latex(kernel.summand(largest, x, z))} = ({latex(at_x)}) ({latex(at_z)})",
        "scale each monomial by the square root of its coefficient, as in this term",
    )


def _contrast_unscaled(board: Blackboard, kernel: Kernel, terms: list[Term], d: int, M: int) -> None:
    """At a vector of ones each monomial is 1, so the unscaled features give their number."""
    if all(kernel.root_of_coefficient(term) is ONE for term in terms):
        board.note("Every coefficient is 1 here, so the monomials need no scaling.")
        return
    value = kernel.value_at_ones(d, M)
    if value is None or value == len(terms):
        return
    board.restate(rf"u := \mathbf{{1}}_{{{d}}}" if d > 1 else "u := 1")
    board.note(
        r"The unscaled monomials $\psi(x)$ give another kernel, and so another ridge penalty. "
        r"Compare the two at the vector $u$ whose entries are all 1."
    )
    if len(terms) <= MOST_VERIFIED_IN_FULL:
        x = symbol("x", size(d))
        board.let(
            rf"x \in \mathbb{{R}}^{{{d}}}", rf"\psi(x) := {latex(Block(tuple((term.monomial(x),) for term in terms)))}"
        )
        unscaled = r"\psi(u)^T \psi(u)"
    else:
        unscaled = rf"\binom{{{d + M}}}{{{M}}}"
    u = board.read("u")
    board.step(
        rf"{unscaled} = {len(terms)} \ne {latex(as_expr(value))} = {latex(kernel.at(u, u, M))}",
        "each unscaled monomial adds 1",
    )


def _shown(features: Sequence[Expr]) -> str:
    if len(features) <= _LONGEST_COLUMN:
        return latex(Block(tuple((feature,) for feature in features)))
    if len(features) <= MOST_VERIFIED_IN_FULL:
        return f"({', '.join(map(latex, features))})^T"
    return rf"({', '.join(map(latex, features[:3]))}, \dots, {', '.join(map(latex, features[-2:]))})^T"


def _compare(kernel_code: Formulas, d: int, features: Function) -> CrossCheck:
    import numpy as np

    kernel = kernel_code.function()
    constants = [name for name in signature(kernel).parameters if name not in ("x", "z")]
    random = np.random.default_rng(0)

    def samples() -> Iterator[dict[str, Any]]:
        # Where xⱼ and zⱼ differ in sign, the terms of a high power cancel and leave only rounding.
        for _ in range(20):
            x, z = random.choice((-1, 1), d) * random.uniform(0.5, 1.5, (2, d)) / np.sqrt(d)
            yield {"x": x, "z": z} | {name: random.uniform(0.5, 2) for name in constants}

    def inner_product(x: Any, z: Any, **values: float) -> float:
        return features(x=x, **values) @ features(x=z, **values)

    return compared("the kernel itself", kernel, samples)(inner_product)
