"""Links whose left side is a name: definitions, models, updates, and values for the moment."""

import re
from collections.abc import Sequence
from itertools import takewhile

from derive.expr.plain import plain
from derive.lint.following import cues, learning, observing
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.formulas.dots import DOTS, dots_as_sums
from derive.lint.formulas.names import ARG_OPTIMUM, Head, head_of, is_number, is_same, keys_of, mentions
from derive.lint.formulas.sides import STAND_IN
from derive.lint.judging import claims, shapes
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.idioms import counted_from_one
from derive.lint.judging.misfits import misfit_in
from derive.lint.judging.objectives import against_objective
from derive.lint.judging.outcome import Outcome, skipped
from derive.lint.judging.steps import against_last_step

_RAISED = re.compile(r"(?P<name>.*)\^(?:(?P<square>2|\{2\})|(?P<inverse>\{-1\})|T|\\top|\{T\}|\{\\top\})\s*")
_ENTRIES = re.compile(
    r"(?:\\left)?(?:[(\[]|\\\{) ?\\?[A-Za-z]+_\{[ijk],? ?[ijkl]\} ?(?:\\right)?(?:[)\]]|\\\})(?:_.*)?"
)
"""As in A = (aᵢⱼ)."""
_SPREADS = (r"\sigma", "s", "S", "R", r"\tau")
_ERROR_FUNCTION_ARGUMENT = re.compile(r"w|theta|\{m\}")
_NEXT_ITERATE = re.compile(r"[_(](?:[tkn][+-]1|new)")


def definition(link: Link, known: Knowledge) -> Outcome | None:
    """The outcome of a first link, or None if it is no definition."""
    subject, bodies = _subject_and_bodies(link, known)
    head = head_of(subject)
    if head is None or (head.key == "E" and not _ERROR_FUNCTION_ARGUMENT.search(subject)):
        return None
    if _is_passing(link, head):
        is_implied = cues.INFERENCE.search(link.place.lead_in)
        outcome = claims.verified(trial_of(link.claim, known), known) if is_implied else None
        if not DOTS.search(link.place.text) and head.key not in "ijkl":
            lasting = known.conditions if link.is_display else known.passing
            lasting.append(known.fact("condition", link.claim, "", link.line))
        return outcome or skipped(f"sets {plain(subject)}")
    if _ENTRIES.fullmatch(bodies[0]):
        return skipped(f"names the entries of {plain(subject)}")
    is_model = learning.noise_in(head, bodies[0]) is not None
    if head.parameters:
        known.forget_what_rests_on(head.key)
    if not is_model and _is_about_itself(head, bodies[0], known):
        return _update(link, head, known)
    outcome = (None if is_model else _confirmed(link, head, known)) or misfit_in(link.right.text, link.place, known)
    if outcome and outcome.is_alarm:
        learning.leave_undefined(known, head, subject, "", link.line)
    elif is_model:
        learning.model(known, head, subject, bodies[0], link.line)
        return skipped("states a model")
    elif outcome is None or head.parameters or (outcome.is_consequence and link.is_display):
        _define(link, head, subject, bodies, known)
    return outcome or skipped(f"defines {plain(link.left.unknowns.get(subject, subject))}")


def _subject_and_bodies(link: Link, known: Knowledge) -> tuple[str, list[str]]:
    """The left side, and each side that it equals. σ² = … defines σ, and dᵀ = … or S⁻¹ = … its letter."""
    count = 1 + len(list(takewhile(lambda sign: sign.text == "=", link.chain.signs[1:])))
    bodies = [side.text for side in link.sides[1 : 1 + count]]
    raised = _RAISED.fullmatch(link.left.text)
    head = head_of(raised["name"]) if raised else None
    if not raised or not head or head.key in known.definitions or (raised["square"] and head.letter not in _SPREADS):
        return link.left.text, bodies
    if raised["inverse"] and any(head.key in keys_of(body) for body in bodies):
        return link.left.text, bodies
    form = r"\sqrt{{{}}}" if raised["square"] else "({})^{{-1}}" if raised["inverse"] else "({})^T"
    return raised["name"], [form.format(body) for body in bodies]


def _is_passing(link: Link, head: Head) -> bool:
    """A value for the moment, as in "for d = 2" or "when λ = 0"."""
    is_supposed = not link.is_display and cues.SUPPOSING.search(link.place.lead_in)
    is_value = is_number(link.right.text) and "matrix" not in link.right.text and link.is_alone
    is_value |= head.key in "ijk" and len(link.right.text) == 1
    return not head.parameters and STAND_IN not in head.key and bool(is_value or is_supposed) and link.sign == "="


def _is_about_itself(head: Head, body: str, known: Knowledge) -> bool:
    base = head.key.partition("_")[0].partition("^(")[0]
    is_iterate = bool(_NEXT_ITERATE.search(head.key)) and base in keys_of(body)
    return is_iterate or (known.depends_on(body, head.key) and not DOTS.search(body))


def _update(link: Link, head: Head, known: Knowledge) -> Outcome | None:
    """w = w − η∇f is a step. A = Aᵀ is a condition, and y = y − ŷ + ŷ a claim."""
    first = mentions(link.right.text)[:1]
    is_step = first and first[0].letter == head.letter and re.match(r" ?[+-]", link.right.text[first[0].span.stop :])
    if is_step and not trial_of(link.claim, known).holding:
        return misfit_in(link.right.text, link.place, known) or skipped(f"updates {plain(link.left.text)}")
    return None


def _confirmed(link: Link, head: Head, known: Knowledge) -> Outcome | None:
    """A formula for a name is a claim if it follows from what came before, and otherwise a new definition."""
    if not head.parameters and (outcome := against_objective(link, known)):
        return outcome
    earlier = known.definitions.get(head.key)
    is_repeated = earlier is not None and is_same(earlier.text, f"{link.left.text} := {link.right.text}")
    is_restricted = not head.parameters and any(
        head.key in keys_of(fact.text) and known.is_fresh(fact) for fact in known.conditions
    )
    if link.sign != "=" or not (earlier or is_restricted):
        return None
    outcome = claims.verified(trial_of(link.claim, known), known)
    if earlier and (outcome or is_repeated):
        known.definitions[head.key] = earlier._replace(topic=known.topic)
        repeat = f"repeats the definition on line {earlier.line}"
        return (outcome._replace(message=repeat) if is_repeated else outcome) if outcome else skipped(repeat)
    if outcome:
        learning.suppose(known, link.claim, link.line)
    return outcome or against_last_step(link, known)


def _define(link: Link, head: Head, subject: str, bodies: Sequence[str], known: Knowledge) -> None:
    """The first side that can be read is the definition. Shapes that do not fit it were about an earlier use."""
    parameters = [key for parameter in head.parameters for key in keys_of(parameter)]
    for written in bodies[:4]:
        body = dots_as_sums(written)
        if DOTS.search(written) and any(m.letter.lower() == head.letter.lower() for m in mentions(body)):
            continue
        if (STAND_IN in body and parameters) or known.depends_on(body, head.key) or ARG_OPTIMUM.search(body):
            continue
        trial = trial_of(f"{body} = 0", known, unset=parameters)
        fitting = trial if trial.statement else shapes.refitted(trial, known)
        if fitting is None or fitting.hides_dependence or shapes.squared(fitting, known):
            continue
        for fact in trial.facts:
            if fact not in fitting.facts and known.shapes.get(fact.subject) is fact:
                del known.shapes[fact.subject]
        learning.define(known, head, subject, counted_from_one(body), link.line)
        observing.factors(known, body, link.place)
        if known.definitions[head.key] in trial_of(f"{subject} = 0", known).dropped:
            # A shape from the same sentence is surer than our reading of the definition.
            if head.key in known.shapes and known.shapes[head.key].line == link.line:
                break
            known.shapes.pop(head.key, None)
        return
    learning.leave_undefined(known, head, subject, bodies[0], link.line)
