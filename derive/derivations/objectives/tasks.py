"""From an objective as the author typed it to a finished derivation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.derivations.code import Formulas
from derive.derivations.formats.wording import listed
from derive.derivations.model import Derivation
from derive.derivations.objectives.derivatives.entries import by_an_entry
from derive.derivations.objectives.derivatives.gradients import write_gradient_steps
from derive.derivations.objectives.derivatives.hessians import write_hessian_steps
from derive.derivations.objectives.minima.constraints import minimize_under_constraints
from derive.derivations.objectives.minima.elimination import Minimiser, estimate_name
from derive.derivations.objectives.minima.nonlinear import minimize_nonlinear
from derive.derivations.objectives.minima.quadratics import is_quadratic, minimize_quadratic
from derive.derivations.objectives.posing.statement import Texts, posed
from derive.derivations.objectives.problem.claims import positive
from derive.derivations.objectives.problem.problem import Problem
from derive.derivations.objectives.textbook.logarithms import with_logarithm_opened
from derive.expr import DeriveError, Expr, IllFormed, Symbol, Unreadable, latex
from derive.expr.degree import degree
from derive.reading import python_name


def gradient(objective: Any, wrt: Texts, given: Texts = ()) -> Derivation:
    r"""The steps to the gradient by each variable in `wrt`. Of a vector, it is the Jacobian.

    >>> print(gradient(r"\|Xw - y\|^2", wrt="w", given="X: n x d, y: n, w: d").result)
    2 X^T (X w - y)
    """
    try:
        problem = posed("gradient", objective, wrt, given)
    except Unreadable:
        if (partial := by_an_entry(objective, wrt, given)) is None:
            raise
        problem, label, value = partial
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
    problem = posed("hessian", objective, wrt, given)
    label, result = write_hessian_steps(problem)
    return _concluded(problem, "hessian", {label: result})


def minimize(objective: Any, wrt: Texts, given: Texts = (), *, subject_to: Texts = ()) -> Derivation:
    r"""The steps to the minimiser. The result is None if there is none, or none in closed form; the notes say which.

    >>> print(minimize(r"\|Xw - y\|^2 + \lambda \|w\|^2", wrt="w", given=r"X: n x d, y: n, w: d, \lambda > 0").result)
    (X^T X + \lambda I)^{-1} X^T y
    """
    problem = posed("minimize", objective, wrt, given, subject_to)
    minimiser = _minimiser(problem)
    return _concluded(problem, "minimizer", {_estimate(problem, v): value for v, value in minimiser.items()})


def _minimiser(problem: Problem) -> Minimiser:
    for fact in problem.domain:
        match fact:
            case ex.Relation("=", left, right) if left.T is not right and not isinstance(left, ex.Rank):
                raise DeriveError(f"the given {latex(fact)} restricts a variable; state it with --subject-to")
    match problem.objective:
        case ex.Norm(arg, definition=ex.Apply("sqrt")) if degree(arg, problem.variables) == 1:
            lead = "A norm is least where its square is, so minimise"
            problem.objective = problem.objective**2
            problem.f = problem.define("gqF", problem.variables, problem.spelling.shown(problem.objective), lead)
        case ex.Negate(arg) if with_logarithm_opened(log := ex.Apply("log", arg)) is not log and problem.proves(
            positive(arg, strictly=True)
        ):
            problem.objective = problem.tidy(-log)
            lead = "The logarithm is increasing, so minimise"
            problem.f = problem.define("gqF", problem.variables, problem.spelling.shown(problem.objective), lead)
    if problem.constraints:
        return minimize_under_constraints(problem)
    if is_quadratic(problem):
        return _within_domain(problem, minimize_quadratic(problem))
    return minimize_nonlinear(problem)


def _within_domain(problem: Problem, minimiser: Minimiser) -> Minimiser:
    """A minimiser over all values is one over the domain only if it lies there."""
    unmet = [fact for fact in problem.domain if minimiser and not problem.proves(ex.substitute(fact, minimiser))]
    if unmet:
        facts = listed([problem.in_words(fact) for fact in unmet])
        problem.board.note(f"That point need not meet {facts}, so no minimum under the givens is claimed.")
    return {} if unmet else minimiser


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
