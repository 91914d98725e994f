"""A chain as a reader takes it: which links declare, define or assume, and which claim something."""

from collections.abc import Sequence

from derive.expr.plain import plain
from derive.lint.following import aims, learning
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.formulas.names import head_of, is_number, is_same, mentions, syntax_of
from derive.lint.judging import claims, definitions, premises
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.densities import against_normal_density
from derive.lint.judging.misfits import misfit_in
from derive.lint.judging.objectives import against_objective
from derive.lint.judging.outcome import VERIFIED, Outcome, skipped
from derive.lint.judging.steps import against_last_step

_UNCHECKED = {
    "≈": "an approximation is not checked",
    "∝": "a proportionality is not checked",
    "⊂": "a relation between sets is not checked",
    "≪": "an order of magnitude is not checked",
}


def outcomes(links: Sequence[Link], subjects: Sequence[str], known: Knowledge) -> list[Outcome]:
    """An outcome for each link. `subjects` are the names listed before the chain, as u in u, v ∈ ℝⁿ."""
    found: list[Outcome] = []
    follows_alarm = False
    for link in links:
        outcome = _outcome(link, subjects if link.is_first else (), known)
        is_echo = follows_alarm and outcome.is_alarm and _is_echo(link, outcome, known)
        found.append(skipped("its left side is at fault in the link before") if is_echo else outcome)
        follows_alarm = outcome.is_alarm
    # A right solution would not fit a wrong derivative.
    if links and not any(outcome.is_alarm for outcome in found):
        aims.from_chain(known, links)
    return found


def _is_echo(link: Link, outcome: Outcome, known: Knowledge) -> bool:
    """One wrong side spoils the links before and after it, and gets one alarm."""
    if outcome.status == "ill-formed":
        return not misfit_in(link.right.text, link.place, known)
    return bool(trial_of(f"{link.sides[link.number - 1].text} = {link.right.text}", known).holding)


def _outcome(link: Link, subjects: Sequence[str], known: Knowledge) -> Outcome:
    if not link.left.text or not link.right.text:
        return skipped("a side is missing")
    if link.sign in _UNCHECKED:
        return misfit_in(link.right.text, link.place, known) or skipped(_UNCHECKED[link.sign])
    if link.sign == "⊥" and all(mention.is_capital for mention in mentions(link.right.text)):
        return skipped("a relation to a subspace, or an independence, is not checked")
    if link.sign == "∼":
        return premises.distribution(link, known)
    if outcome := against_normal_density(link, known):
        return outcome
    if link.is_first and (outcome := premises.problem(link, known)):
        return outcome
    if link.sign == "∈":
        return premises.membership(link, subjects, known)
    if link.is_first and link.sign in ("=", ":=", "≡") and (outcome := definitions.definition(link, known)):
        return outcome
    is_naming = link.sign == "=:" or (link.sign in (":=", "≡") and len(mentions(link.left.text)) > 1)
    if is_naming and (head := head_of(link.right.text)) and not known.depends_on(link.left.text, head.key):
        learning.define(known, head, link.right.text, link.left.text, link.line)
        return skipped(f"defines {plain(link.right.text)}")
    return premises.moment(link, known) or premises.bound(link, subjects, known) or _claim(link, known)


def _claim(link: Link, known: Knowledge) -> Outcome:
    """A lone equation that is no identity is a condition from then on. A step that fails is not."""
    if same := [fact for fact in known.conditions if is_same(fact.text, link.claim)]:
        return against_objective(link, known) or skipped(f"repeats the condition on line {same[-1].line}")
    outcome = claims.judged(link, known)
    if outcome.status == "skipped":
        outcome = against_objective(link, known) or against_last_step(link, known) or outcome
    is_identity = outcome.status in VERIFIED and not outcome.is_consequence
    is_statement = link.is_alone or link.sign != "=" or is_number(link.right.text) or not link.is_display
    if is_statement and not is_identity and not outcome.is_alarm and syntax_of(link.claim):
        is_read = trial_of(link.claim, known).statement is not None
        learning.suppose(known, link.claim, link.line, is_read=is_read)
    return outcome
