"""From an objective as the author typed it to a finished derivation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.derivations.code import Formulas
from derive.derivations.model import Derivation
from derive.derivations.objectives.derivatives.entries import write_entry_steps
from derive.derivations.objectives.derivatives.gradients import write_gradient_steps
from derive.derivations.objectives.derivatives.hessians import write_hessian_steps
from derive.derivations.objectives.minima.choosing import write_minimum
from derive.derivations.objectives.minima.elimination import estimate_name
from derive.derivations.objectives.posing.formula import Texts
from derive.derivations.objectives.posing.statement import posed
from derive.derivations.objectives.problem.problem import Problem
from derive.expr import Expr, IllFormed, Symbol, Unreadable, latex
from derive.reading import python_name
from derive.reading.setting import several


def gradient(objective: Any, wrt: Texts, given: Texts = ()) -> Derivation:
    r"""The steps to the gradient by each variable in `wrt`. Of a vector, it is the Jacobian.

    >>> print(gradient(r"\|Xw - y\|^2", wrt="w", given="X: n x d, y: n, w: d").result)
    2 X^T (X w - y)
    """
    problem, part = _posed("gradient", objective, wrt, given)
    if part:
        label, value = write_entry_steps(problem, part)
        return _concluded(problem, "derivative", {label: value})
    for variable in problem.variables:
        shapes = problem.f.shape, variable.shape
        if not any(shape.is_scalar for shape in shapes) and not all(shape.is_column for shape in shapes):
            raise IllFormed(f"the derivative of a {shapes[0]} formula by {variable.name} ({shapes[1]}) is no matrix")
    results = {v: write_gradient_steps(problem, v) for v in problem.variables}
    return _concluded(problem, "gradient", {ex.Derivative(problem.f, v): result for v, result in results.items()})


def hessian(objective: Any, wrt: Texts, given: Texts = ()) -> Derivation:
    r"""The steps to the Hessian. By several variables it has blocks, and by a matrix it is that by its stacked columns.

    >>> print(hessian(r"\|Xw - y\|^2", wrt="w", given="X: n x d, y: n, w: d").result)
    2 X^T X
    """
    problem, _ = _posed("hessian", objective, wrt, given)
    label, result = write_hessian_steps(problem)
    return _concluded(problem, "hessian", {label: result})


def minimize(objective: Any, wrt: Texts, given: Texts = (), *, subject_to: Texts = ()) -> Derivation:
    r"""The steps to the minimiser. The result is None if there is none, or none in closed form; the notes say which.

    >>> print(minimize(r"\|Xw - y\|^2 + \lambda \|w\|^2", wrt="w", given=r"X: n x d, y: n, w: d, \lambda > 0").result)
    (X^T X + \lambda I)^{-1} X^T y
    """
    problem, _ = _posed("minimize", objective, wrt, given, subject_to)
    minimiser = write_minimum(problem)
    return _concluded(problem, "minimizer", {_estimate(problem, v): value for v, value in minimiser.items()})


def _posed(task: str, objective: Any, wrt: Texts, given: Texts, subject_to: Texts = ()) -> tuple[Problem, str]:
    """With the part of a symbol, such as wⱼ, if `wrt` names one."""
    try:
        return posed(task, objective, wrt, given, subject_to), ""
    except Unreadable:
        part, *others = several(wrt) or [None]
        if others or not isinstance(part, str) or not set(part) & set("_^"):
            raise
    return posed(task, objective, (), given, subject_to, part=part), part


def _estimate(problem: Problem, variable: Symbol) -> Symbol:
    return Symbol(estimate_name(latex(problem.stand_ins.get(variable, variable))), variable.shape, False)


def _concluded(problem: Problem, name: str, results: Mapping[Expr, Expr]) -> Derivation:
    """`results` go from what each is the value of. If there are several, each variable has one."""
    shown = {label: problem.spelling.shown(_put_back(problem, label, value)) for label, value in results.items()}
    problem.introduce_directions()
    if not shown:
        return problem.board.conclude(None)
    as_typed = {v: Symbol(latex(meaning), v.shape, False) for v, meaning in problem.stand_ins.items()}
    labels = [ex.rewrite(label, lambda node: as_typed.get(node, node)) for label in shown]
    letters = [problem.stand_ins.get(v, v).symbols[0].name for v in problem.variables]
    names = [name] if len(shown) == 1 else [f"{name}_{python_name(letter)}" for letter in letters]
    symbols = dict.fromkeys((*problem.givens.symbols, *(s for value in shown.values() for s in value.symbols)))
    code = Formulas(dict(zip(names, shown.values(), strict=True)), replace(problem.givens, symbols=tuple(symbols)))
    used = {node.name for node in ex.walk(*shown.values()) if isinstance(node, ex.Named)}
    ours = problem.board.given[len(problem.board.stated) :]
    definitions = [text for text in ours if text.partition(" := ")[0].partition("(")[0] in used]
    return problem.board.conclude(
        _together(shown.values()), label=_together(labels), definitions=definitions, code=code
    )


def _put_back(problem: Problem, label: Expr, value: Expr) -> Expr:
    """σ² in the place of the letter that stood for it."""
    meanings = {v: meaning for v, meaning in problem.stand_ins.items() if v in value.symbols}
    if not meanings:
        return value
    restored = problem.tidy(ex.substitute(problem.spelling.plain(value), meanings))
    equations = [ex.Relation("=", v, meaning) for v, meaning in meanings.items()]
    problem.step(
        ex.Relation("=", value if isinstance(label, Symbol) else label, restored), "substitute back", *equations
    )
    return restored


def _together(parts: Iterable[Expr]) -> str:
    return r", \quad ".join(map(latex, parts))
