"""From an objective as the author typed it to a problem on the blackboard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from derive import expr as ex
from derive.algebra.forms import Tidier
from derive.derivations.blackboard import Blackboard
from derive.derivations.formats.wording import listed
from derive.derivations.objectives.posing.customs import customary_facts, with_customary_norms
from derive.derivations.objectives.posing.formula import Texts, read_objective
from derive.derivations.objectives.posing.heading import taken_apart
from derive.derivations.objectives.posing.stand_ins import by_part, by_square, read_part, squared_symbol
from derive.derivations.objectives.problem.problem import Problem
from derive.expr import Claim, DeriveError, Expr, IllFormed, latex
from derive.reading import Formula, read_givens
from derive.reading.setting import several

_TITLES = {"gradient": "Gradient with respect to", "hessian": "Hessian with respect to", "minimize": "Minimum over"}


def posed(task: str, objective: Any, wrt: Texts, given: Texts, subject_to: Texts = (), *, part: str = "") -> Problem:
    """A `part` of a symbol, such as wⱼ, may be named in place of `wrt`. A gradient is then still by the whole."""
    forms, bases = taken_apart(objective), [squared_symbol(text) for text in several(wrt)]
    if any(bases) or part:
        forms = [headed._replace(call="", over="" if part else headed.over) for headed in forms]
    headed = forms[0]
    symbols = [base or text for base, text in zip(bases, several(wrt), strict=True)]
    formula, name = read_objective(task, forms, symbols, given, subject_to)
    if part:
        formula = replace(formula, variables=read_part(part, formula)[:1])
    squared = [variable for variable, base in zip(formula.variables, bases, strict=False) if base]
    formula = replace(formula, variables=tuple(dict.fromkeys(formula.variables)))
    is_maximum = task == "minimize" and headed.goal == "max"
    if is_maximum:
        formula, name = replace(formula, expr=_negated(formula.expr)), "f"
    with_norms, on_norms = with_customary_norms(formula.expr, is_a_cost=headed.is_a_cost(task))
    formula = _with_open_domain(replace(formula, expr=with_norms))
    customary = customary_facts(formula, squared, for_a_minimum=task == "minimize")
    formula = _with_facts(formula, customary)
    _require_sense(formula, task)
    board = Blackboard(task, "", (*formula.givens.texts, *formula.givens.assumed))
    if customary:
        facts = listed([f"${latex(fact)}$" for fact in customary])
        board.note(f"That {facts} was not given: it is assumed, as is customary.")
    if on_norms:
        board.note(on_norms)
    if is_maximum:
        board.note("A maximum is a minimum of the negative.")
    stand_ins = {}
    for base in squared:
        formula, stand_in = by_square(board, formula, base)
        stand_ins[stand_in] = base**2
    if part and task != "gradient":
        formula, stand_in = by_part(board, formula, meaning := board.read(part))
        stand_ins[stand_in] = meaning
    variables = listed([f"${latex(stand_ins.get(variable, variable))}$" for variable in formula.variables])
    board.title = f"{'Maximum over' if is_maximum else _TITLES[task]} {variables}"
    problem = Problem(board, formula, name, stand_ins)
    # What has no rule is refused now, while the message can still use the author's own symbols.
    for variable in formula.variables:
        problem.differential(variable)(problem.objective)
    return problem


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
