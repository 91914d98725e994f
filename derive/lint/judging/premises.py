"""Links that set the scene: declarations, bounds, distributions and objectives."""

import re
from collections.abc import Sequence

from derive.expr.plain import plain
from derive.lint.documents.tex import joined
from derive.lint.following import aims, learning, observing
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.formulas.dots import DOTS
from derive.lint.formulas.names import ARG_OPTIMUM, head_of, is_number, keys_of, mentions
from derive.lint.formulas.respelling import respelled
from derive.lint.judging import claims
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.misfits import misfit_in, misfit_in_products
from derive.lint.judging.objectives import solves
from derive.lint.judging.outcome import Outcome, cited, skipped

_MOMENT = re.compile(r"(?:\\\w+ ?\{)?(?:E|Var|Cov|V)\}? ?(?:\\left)?[(\[](.*?)(?:\\right)?[)\]]")
_REAL_SPACE = re.compile(r"\\mathbb ?\{R\}\^(.+)")
_LAST_INDEX = re.compile(r"_(?:\w|\{\w\})$")
_SHIFTED_SIZE = re.compile(r"\w ?[+-] ?\w")


def distribution(link: Link, known: Knowledge) -> Outcome:
    """x ∼ N(0, 1), or a growth rate if "as n → ∞" follows."""
    limits = [chain for chain in link.place.chains if chain.opening == "as"]
    if limits and link.is_alone:
        trial = trial_of(rf"{link.claim} \text{{ as }} {joined(limits[0].sides[0])}", known)
        return claims.verified(trial, known) or skipped("this growth rate could not be verified")
    law = joined(link.right.tokens)
    if misfit := misfit_in_products(respelled(law), link.place, known):
        return misfit
    if (head := head_of(link.left.text)) and not head.parameters:
        observing.covariances(known, law, link.line)
        learning.law(known, link.left.text, rf"{link.left.text} \sim {law}", link.line)
    return skipped("states a distribution")


def moment(link: Link, known: Knowledge) -> Outcome | None:
    """The mean or covariance of a name that nothing else determines."""
    found = _MOMENT.fullmatch(link.left.text) if link.sign == "=" and link.is_alone else None
    head = head_of(found[1]) if found else None
    if not found or not head or head.key in known.definitions.keys() - {r"\epsilon"} or known.is_response(head.key):
        return None
    if head.key in keys_of(link.right.text):
        return None
    learning.law(known, found[1], link.claim, link.line)
    return skipped("states a moment")


def problem(link: Link, known: Knowledge) -> Outcome | None:
    """w* = arg min f(w) names a solution. It is a claim only if w* already has a formula."""
    head = head_of(link.left.text)
    if head is None or not ARG_OPTIMUM.match(link.right.text):
        return None
    objective = aims.from_optimum(known, link.right.text, link.line)
    closed_form = known.definitions.get(head.key)
    if objective and closed_form and (outcome := solves(closed_form, objective, known)):
        return outcome
    learning.leave_undefined(known, head, link.left.text, "", link.line)
    misfit = misfit_in(objective.body, link.place, known) if objective else None
    return misfit or skipped(f"states the objective that {plain(link.left.text)} solves")


def membership(link: Link, subjects: Sequence[str], known: Knowledge) -> Outcome:
    """A name is declared. The shape of any other expression is a claim."""
    subject = link.sides[0].text if head_of(link.sides[0].text) else link.left.text
    names = [*subjects, subject]
    if any(DOTS.fullmatch(name) for name in names):
        names = [_LAST_INDEX.sub("_i", subject)]
    outcome = None if link.is_first and head_of(subject) else _has_shape(link, known)
    declared = {name: head for name in names if (head := head_of(name)) and not head.parameters}
    for name, head in declared.items():
        learning.declare(known, head, name, link.right.text, link.line)
    return outcome or skipped(f"declares {', '.join(map(plain, declared))}" if declared else "states a membership")


def _has_shape(link: Link, known: Knowledge) -> Outcome | None:
    if not (sizes := _REAL_SPACE.fullmatch(link.right.text)) or not mentions(link.left.text):
        return None
    trial = trial_of(rf"{link.left.text} = \mathbf{{1}}_{sizes[1]}", known)
    is_shown = trial.statement and not trial.statement.undeclared
    return Outcome("proved", "it has this shape", cited(trial.facts)) if is_shown else None


def bound(link: Link, subjects: Sequence[str], known: Knowledge) -> Outcome | None:
    """λ > 0 and n ≥ d are assumed, unless a name in them has a definition."""
    sides = (link.left.text, link.right.text)
    heads = [head for side in sides if (head := head_of(side))]
    is_simple = heads and all(head_of(side) or is_number(side) or _SHIFTED_SIZE.fullmatch(side) for side in sides)
    if link.sign not in "≠<≤>≥≺⪯≻⪰" or not is_simple or any(head.parameters for head in heads):
        return None
    if any(head.key in known.definitions for head in heads):
        return trial_of(link.claim, known).verified() or skipped("a condition")
    for name in (*subjects, sides[0]) if all(head.key not in "ijkl" for head in heads) else ():
        learning.assume(known, f"{name} {link.token.text} {sides[1]}", f"{name} against {sides[1]}", link.line)
    return skipped("an assumption")
