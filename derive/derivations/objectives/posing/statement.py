"""From an objective as the author typed it to a problem on the blackboard."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.algebra.forms import Tidier, mentions
from derive.derivations.blackboard import Blackboard
from derive.derivations.formats.wording import listed
from derive.derivations.objectives.posing.customs import customary_facts, with_customary_norms
from derive.derivations.objectives.posing.heading import Headed, taken_apart
from derive.derivations.objectives.problem.claims import positive
from derive.derivations.objectives.problem.problem import Problem
from derive.derivations.objectives.problem.spelling import Spelling, require_bounded
from derive.expr import Apply, Claim, DeriveError, Expr, IllFormed, Symbol, Unreadable, latex
from derive.reading import Formula, read_expression, read_givens
from derive.reading.setting import several

Texts = str | Sequence[str]

_SQUARE = re.compile(r"(?P<base>[^^]+)(?:\^2|\^\{2\}|²)\s*")
_TITLES = {"gradient": "Gradient with respect to", "hessian": "Hessian with respect to", "minimize": "Minimum over"}


def posed(task: str, objective: Any, wrt: Texts, given: Texts, subject_to: Texts = ()) -> Problem:
    squares = [_SQUARE.fullmatch(text) if isinstance(text, str) else None for text in several(wrt)]
    bases = [square["base"] if square else text for square, text in zip(squares, several(wrt), strict=True)]
    headed = taken_apart(objective)
    headed = headed._replace(call="") if any(squares) else headed
    try:
        formula, name = _read(headed, bases, given, subject_to)
    except Unreadable:
        if task == "minimize" or not headed.over:
            raise
        # A derivative does not depend on the set under a min, which may be beyond the reader.
        formula, name = _read(headed._replace(over=""), bases, given, subject_to)
    require_bounded(formula.expr)
    if headed.name and formula.variables and not mentions(formula.expr, formula.variables):
        raise DeriveError(
            f"this is an equation, and its last side does not depend on {listed([v.name for v in formula.variables])}; "
            "give the objective alone, or after its name as in J(w) = ..."
        )
    squared = [variable for variable, square in zip(formula.variables, squares, strict=False) if square]
    formula = replace(formula, variables=tuple(dict.fromkeys(formula.variables)))
    is_maximum = task == "minimize" and headed.goal == "max"
    if is_maximum:
        formula, name = replace(formula, expr=_negated(formula.expr)), "f"
    # A capital names a cost. The f(x) = x² of a vector may be meant entry by entry, with a Jacobian.
    is_a_cost = task != "gradient" or bool(headed.goal) or not name.islower()
    with_norms, on_norms = with_customary_norms(formula.expr, is_a_cost=is_a_cost)
    formula = _with_open_domain(replace(formula, expr=with_norms))
    customary = customary_facts(formula, squared, for_a_minimum=task == "minimize")
    formula = _with_facts(formula, customary)
    _require_sense(formula, task)
    variables = listed([f"${latex(v**2 if v in squared else v)}$" for v in formula.variables])
    title = f"{'Maximum over' if is_maximum else _TITLES[task]} {variables}"
    board = Blackboard(task, title, (*formula.givens.texts, *formula.givens.assumed))
    if customary:
        facts = listed([f"${latex(fact)}$" for fact in customary])
        board.note(f"That {facts} was not given: it is assumed, as is customary.")
    if on_norms:
        board.note(on_norms)
    if is_maximum:
        board.note("A maximum is a minimum of the negative.")
    stand_ins = {}
    for base in squared:
        formula, stand_in = _by_square(board, formula, base)
        stand_ins[stand_in] = base**2
    problem = Problem(board, formula, name)
    problem.stand_ins = stand_ins
    # What has no rule is refused now, while the message can still use the author's own symbols.
    for variable in formula.variables:
        problem.differential(variable)(problem.objective)
    return problem


def _read(headed: Headed, wrt: Texts, given: Texts, subject_to: Texts) -> tuple[Formula, str]:
    """With the name of the objective. Its own J(w) is kept whole if that lists each variable."""

    def read(formula: Any, *definition: str) -> Formula:
        whole = rf"\{headed.goal}_{{{headed.over}}} {formula}" if headed.over else formula
        constraints = [*headed.constraints, *several(subject_to)]
        return _without_extremum(
            read_expression(whole, [*several(given), *headed.given, *definition], wrt=wrt, subject_to=constraints)
        )

    if headed.call:
        with suppress(DeriveError):
            formula = read(headed.call, f"{headed.call} := {headed.formula}")
            if isinstance(formula.expr, ex.Named) and set(formula.variables) <= set(formula.expr.arguments):
                return formula, formula.expr.name
    return read(headed.formula), _function_name(headed.name) if headed.name else "f"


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


def _negated(objective: Expr) -> Expr:
    if isinstance(objective, ex.Extremum):
        raise DeriveError(f"the maximum is over {listed([v.name for v in objective.variables])}, so these must vary")
    return Tidier()(-objective)


def _with_open_domain(formula: Formula) -> Formula:
    """A strict inequality, such as Σ ≻ 0, is never active. It only says where the objective is considered."""
    strict = [c for c in formula.constraints if isinstance(c, ex.Relation) and c.sign in "<>≺≻"]
    return _with_facts(replace(formula, constraints=tuple(c for c in formula.constraints if c not in strict)), strict)


def _require_sense(formula: Formula, task: str) -> None:
    if not formula.variables:
        raise DeriveError("no variable was named: say which symbol varies, as in wrt='w'")
    if task != "gradient" and not formula.expr.shape.is_scalar:
        assumed = f" (assuming {listed(formula.givens.assumed)})" if formula.givens.assumed else ""
        message = f"an objective must be a scalar, not {formula.expr.shape}{assumed}"
        raise IllFormed(message, formula.text, range(len(formula.text)))
    used = {symbol for tree in (formula.expr, *formula.constraints) for symbol in tree.symbols}
    for variable in formula.variables:
        # The derivative by a declared symbol may well be 0, but an undeclared one is most likely mistyped.
        if variable not in used and (task == "minimize" or variable not in read_givens(formula.givens.texts).symbols):
            raise DeriveError(f"{variable.name} does not occur in the objective")


def _with_facts(formula: Formula, facts: Sequence[Claim]) -> Formula:
    assumed = (*formula.givens.assumed, *map(latex, facts))
    return replace(formula, givens=replace(formula.givens.with_facts(*facts), assumed=assumed))


def _by_square(board: Blackboard, formula: Formula, base: Symbol) -> tuple[Formula, Symbol]:
    """σ² as a variable, under a letter of its own. An odd power of σ is that of the positive root."""
    if not base.shape.is_scalar:
        raise DeriveError(f"{base.name} is not a scalar, so its square cannot be a variable")
    square = ex.symbol(Spelling(board, formula, Tidier()).unused("vst"))
    root = Apply("sqrt", square)

    def rewritten(node: Expr) -> Expr:
        match node:
            case ex.Power(inner, exponent) if inner is root and (power := ex.number_in(exponent)) is not None:
                return square if power == 2 else square ** (power / 2)
            case ex.Named(value=value) if square in value.symbols:
                return value
        return root if node is base else node

    is_positive = positive(square, strictly=True)
    board.let(rf"{square.name} \in \mathbb{{R}}", latex(is_positive))
    board.note(f"Write ${square.name} = {latex(base**2)}$, so that ${latex(is_positive)}$.")
    givens = replace(formula.givens, symbols=(*formula.givens.symbols, square)).with_facts(is_positive)
    variables = tuple(square if variable is base else variable for variable in formula.variables)
    constraints = tuple(ex.rewrite(constraint, rewritten) for constraint in formula.constraints)
    expr = ex.rewrite(formula.expr, rewritten)
    return replace(formula, expr=expr, givens=givens, variables=variables, constraints=constraints), square
