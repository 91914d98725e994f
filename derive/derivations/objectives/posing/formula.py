"""The formula under a heading, read as an objective."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.algebra.forms import mentions
from derive.derivations.formats.wording import listed
from derive.derivations.objectives.posing.heading import Headed
from derive.derivations.objectives.problem.spelling import require_bounded
from derive.expr import DeriveError, Unreadable
from derive.reading import Formula, read_expression
from derive.reading.setting import several

type Texts = str | Sequence[str]


def read_objective(task: str, headed: Headed, wrt: Texts, given: Texts, subject_to: Texts) -> tuple[Formula, str]:
    """With its name."""
    try:
        formula, name = _read(task, headed, wrt, given, subject_to)
    except Unreadable:
        if task == "minimize" or not headed.over:
            raise
        # A derivative does not depend on the set under a min, which may be beyond the reader.
        formula, name = _read(task, headed._replace(over=""), wrt, given, subject_to)
    require_bounded(formula.expr)
    if headed.name and formula.variables and not mentions(formula.expr, formula.variables):
        raise DeriveError(
            f"this is an equation, and its last side does not depend on {listed([v.name for v in formula.variables])}; "
            "give the objective alone, or after its name as in J(w) = ..."
        )
    return formula, name


def _read(task: str, headed: Headed, wrt: Texts, given: Texts, subject_to: Texts) -> tuple[Formula, str]:
    """The author's own J(w) is kept whole if that lists each variable."""

    def read(text: Any, *definition: str) -> Formula:
        whole = rf"\{headed.goal}_{{{headed.over}}} {text}" if headed.over else text
        givens = [*several(given), *headed.given, *definition]
        constraints = [*headed.constraints, *several(subject_to)]
        formula = read_expression(whole, givens, wrt=wrt, subject_to=constraints)
        if not formula.expr.shape.is_scalar and formula.undeclared and isinstance(text, str):
            # Other shapes for the undeclared symbols may make it a scalar. Only those fit this further equation.
            with suppress(DeriveError):
                other = read_expression(whole, givens, wrt=wrt, subject_to=[*constraints, rf"\pi = {text}"])
                if other.expr.shape.is_scalar and (headed.is_a_cost(task) or _differs_in_weights(other, formula)):
                    formula = replace(other, constraints=other.constraints[:-1])
        return _without_extremum(formula)

    if headed.call:
        with suppress(DeriveError):
            formula = read(headed.call, f"{headed.call} := {headed.formula}")
            own = formula.expr
            if isinstance(own, ex.Named) and own.shape.is_scalar and set(formula.variables) <= set(own.arguments):
                return formula, own.name
    return read(headed.formula), _function_name(headed.name) if headed.name else "f"


def _differs_in_weights(scalar: Formula, usual: Formula) -> bool:
    """Whether no more has changed than that some constants have become scalars."""
    changed = set(scalar.expr.symbols) - set(usual.expr.symbols)
    return scalar.variables == usual.variables and all(symbol.shape.is_scalar for symbol in changed)


def _function_name(text: str) -> str:
    """As the reader spells it. The logarithm of a likelihood is ℓ."""
    if text.lstrip("\\").startswith(("log", "ln")):
        return r"\ell"
    with suppress(DeriveError):
        if isinstance(call := read_expression(f"{text}(t)", f"{text}(t) := t").expr, ex.Named):
            return call.name
    return "f"


def _without_extremum(formula: Formula) -> Formula:
    match formula.expr:
        case ex.Extremum(_, inner, variables, constraints) if set(formula.variables) <= set(variables):
            return replace(formula, expr=inner, constraints=(*constraints, *formula.constraints))
    return formula
