"""One link that claims something."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.expr import Derivative
from derive.expr.plain import plain
from derive.lint.following import observing
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.formulas.names import mentions, varied
from derive.lint.judging import misfits, shapes
from derive.lint.judging.congruence import difference_of
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.excuses import may_reuse_names
from derive.lint.judging.outcome import Outcome, skipped
from derive.lint.judging.trials import Trial, alone_and_together
from derive.lint.judging.values import differing

MOST_CONDITIONS = 3
_SQUARED_MOMENT = re.compile(r"(?<!\(|\[)\\mathbb\{E\} ?(?:\\left)?\[[^\[\]]*-[^\[\]]*\]\^\{?2")
_IN_EXPONENTIAL = re.compile(r"(?:(?!\\int|\\sum).)*\\exp")


def verified(trial: Trial, known: Knowledge) -> Outcome | None:
    """The claim holds as it stands, or given what the document said shortly before."""
    for attempt in _attempts(trial, known):
        lines = dict.fromkeys(str(fact.line) for fact in attempt.facts if fact.kind == "condition")
        if outcome := attempt.verified(f"follows from line {', '.join(lines)}" if lines else ""):
            return outcome
    return None


def _attempts(trial: Trial, known: Knowledge) -> Iterator[Trial]:
    yield trial
    if trial.statement is None or trial.hides_dependence:
        return
    if trial.is_equation and trial.survivors:
        yield Trial(trial.claim, [fact for fact in trial.facts if fact.is_shape])
    if trial.undecided:
        return
    if any(not known.is_fresh(fact) or fact.kind == "inferred" for fact in trial.facts):
        if not shapes.squared(without_older := trial_of(trial.claim, known.without_older()), known):
            yield without_older
    if older := [
        fact for fact in known.facts_for(trial.claim) if fact.kind == "assumption" and fact not in trial.facts
    ]:
        yield trial.adding(*older)
    conditions = [fact for fact in known.conditions_for(trial.claim, trial.facts) if fact.is_read][:MOST_CONDITIONS]
    for chosen in alone_and_together(conditions):
        related = [fact for condition in chosen for fact in known.facts_for(condition.text)]
        related = [fact for fact in related if known.is_fresh(fact) or fact.kind == "definition"]
        yield trial.adding(*older, *related, *chosen)


def judged(link: Link, known: Knowledge) -> Outcome:
    """The outcome of a link that is no definition."""
    outcome = _as_a_whole(link, known)
    return _by_its_difference(link, known) or outcome if outcome.status == "skipped" else outcome


def _by_its_difference(link: Link, known: Knowledge) -> Outcome | None:
    """Sides that cannot be judged whole, such as two integrals, may differ only in a part that can."""
    parts = difference_of(link.left, link.right) if link.sign == "=" else None
    if parts is None or not all(map(mentions, parts[1:])):
        return None
    before, left, right = parts
    trial = trial_of(f"{left} = {right}", known, unset=[mention.key for mention in varied(link.left.text)])
    if outcome := trial.verified("the sides differ in one part, and that is the same on both"):
        return outcome
    # Other functions take equal values at different points, and a variable of integration may be substituted.
    if not trial.statement or trial.hides_dependence or not _IN_EXPONENTIAL.fullmatch(before):
        return None
    sides = [link.left._replace(text=left), link.right._replace(text=right)]
    outcome = differing(link._replace(sides=[*link.sides[: link.number], *sides]), trial, known)
    return outcome if outcome.mend else None


def _as_a_whole(link: Link, known: Knowledge) -> Outcome:
    if _SQUARED_MOMENT.search(link.claim):
        return skipped("E[a − b]² may be the mean of a square or the square of a mean; add brackets")
    trial = trial_of(link.claim, known)
    if trial.statement is None:
        trial = shapes.refitted(trial, known) or trial
    if trial.undecided:
        trial = Trial(trial.claim, [fact for fact in trial.facts if fact.kind != "inferred"])
    if outcome := verified(trial, known):
        if trial.statement:
            observing.from_use(known, trial.statement, trial.facts, link.line)
        return outcome
    if trial.statement is None or shapes.squared(trial, known):
        outcome = misfits.unfit(link, trial, known)
        is_firm = outcome.status == "ill-formed" and not may_reuse_names(trial, known)
        outcome = outcome if is_firm else _on_its_own(link, known, outcome)
        return _without_shapes(link, known) or outcome if outcome.status == "skipped" else outcome
    observing.from_use(known, trial.statement, trial.facts, link.line)
    if trial.hides_dependence:
        variable = next(node.variable for node in trial.nodes if isinstance(node, Derivative))
        return skipped(f"nothing says how its symbols depend on {plain(variable)}; define them in a given")
    if trial.undecided and (outcome := _without_shapes(link, known)):
        return outcome
    outcome = differing(link, trial, known)
    return outcome if outcome.is_alarm else _without_older_definitions(link, trial, known) or outcome


def _without_shapes(link: Link, known: Knowledge) -> Outcome | None:
    """A shape may be out of date while the definitions still hold."""
    trial = trial_of(link.claim, replace(known, shapes={}))
    return None if shapes.squared(trial, known) else trial.verified()


def _without_older_definitions(link: Link, trial: Trial, known: Knowledge) -> Outcome | None:
    """A slip is a slip whether or not the definitions of another topic still apply."""
    is_stale = any(fact.kind == "definition" and not known.is_fresh(fact) for fact in trial.facts)
    if not is_stale or not link.is_display or trial.survivors:
        return None
    recent = known.without_older()
    other = trial_of(link.claim, recent)
    outcome = differing(link, other, recent) if other.statement and not other.hides_dependence else None
    return outcome if outcome and outcome.mend else None


def _on_its_own(link: Link, known: Knowledge, unfit: Outcome) -> Outcome:
    """A link that does not fit what is known may reuse its symbols, and still be an identity or one slip from it."""
    trial = trial_of(link.claim, Knowledge(functions=known.functions))
    if trial.statement is None or trial.hides_dependence or shapes.squared(trial, known):
        return unfit
    if trial.holding or unfit.is_alarm or not link.is_display:
        return trial.verified() or unfit
    outcome = differing(link, trial, known)
    return outcome if outcome.mend else unfit
