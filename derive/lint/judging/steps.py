"""An equation that is derived from the equation before it."""

from derive.lint.following import cues
from derive.lint.following.knowledge import Fact, Knowledge
from derive.lint.following.links import Link
from derive.lint.following.places import DISPLAY
from derive.lint.formulas.chains import ARROW
from derive.lint.formulas.names import has_derivative, is_same, mentions
from derive.lint.judging import concessions
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.outcome import Outcome

FEWEST_NAMES = 3
"""With fewer, as in x + y = 0 and x − y = 0, two equations that differ by a sign are common."""


def against_last_step(link: Link, known: Knowledge) -> Outcome | None:
    """An alarm if the link does not follow from the last equation, and would after one small edit."""
    before = _last_step(link, known)
    if before is None:
        return None
    trial = trial_of(link.claim, known).adding(before)
    if not trial.statement or trial.dropped or trial.survivors:
        return None
    mend = trial.mend()
    if mend is None or is_same(mend.text, before.text) or concessions.saves_a_solution(trial):
        return None
    if mend.kind == "factor" and cues.LOOSE.search(link.words):
        return None
    return trial.alarm(mend, f"this does not follow from line {before.line}")


def _last_step(link: Link, known: Knowledge) -> Fact | None:
    """The last equation, if the text derives the link from it and the link brings no new name."""
    if not known.conditions or link.sign != "=" or not link.is_first or not link.is_display:
        return None
    before = known.conditions[-1]
    is_next_row = before.line >= link.place.line and link.chain.opening in ("", ARROW)
    is_next_display = link.place.before.rstrip().endswith(DISPLAY) and not link.chain.opening
    is_near = known.is_fresh(before) and known.paragraph - before.paragraph <= 2
    is_derived = (
        link.chain.opening == ARROW or is_next_row or is_next_display or cues.INFERENCE.search(link.place.lead_in)
    )
    if not (before.is_read and is_near and is_derived) or link.is_denied or has_derivative(link.claim + before.text):
        return None
    names, earlier = ({mention.key for mention in mentions(text)} - {"I"} for text in (link.claim, before.text))
    return before if names <= earlier and len(names) >= FEWEST_NAMES else None
