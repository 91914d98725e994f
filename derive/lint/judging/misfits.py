"""A link or an expression that could not be read: where its shapes clash, or what else is in the way."""

import re

from derive.expr import Trace
from derive.expr.plain import plain
from derive.lint.documents.macros import ENDLESS
from derive.lint.following import observing
from derive.lint.following.knowledge import Knowledge
from derive.lint.following.links import Link
from derive.lint.following.places import Place
from derive.lint.formulas.dots import DOTS, Outline, with_stand_ins
from derive.lint.formulas.names import matrix_products, mentions
from derive.lint.formulas.sides import STAND_IN, without_stand_ins
from derive.lint.judging import shapes
from derive.lint.judging.clashes import clash_in
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.excuses import excuse_for
from derive.lint.judging.outcome import Outcome, cited, skipped
from derive.lint.judging.trials import SLIPS_OF_SHAPE, Trial, described

MOST_PRODUCTS = 6
_OPERATOR = re.compile(r"(\\[dt]?frac ?\{ ?\\partial ?\} ?\{(?:[^{}]|\{[^{}]*\})*\}|\\nabla_(?:\w|\{[^{}]*\}))(.+)")
"""A derivative, and what it is applied to."""
_STANDARD = re.compile(r"the command \\(?:i+nt|oint|pm|mp|(?:eq)?ref|cup|cap|bigcup|setminus|\w*arrow|mapsto|sup|inf) ")
"""Commands of LaTeX itself that are not read, and that no file of macros would define."""


def unfit(link: Link, trial: Trial, known: Knowledge) -> Outcome:
    """A fault within one side is surer than one between the sides, so it is looked for first."""
    outcome = _without_trace(link, trial) or _lost_transpose(link, trial, known)
    for side in (link.left, link.right):
        outcome = outcome or misfit_in(side.text, link.place, known)
    outcome = outcome or _misfit(trial, link.place, known) or _unread(trial)
    if outcome.status == "ill-formed" and not outcome.mend and not DOTS.search(link.claim):
        return outcome._replace(mend=described(trial.mend(SLIPS_OF_SHAPE)))
    return outcome


def _lost_transpose(link: Link, trial: Trial, known: Knowledge) -> Outcome | None:
    """Vectors side by side are loose notation, unless the author writes transposes and one more makes the link true."""
    has_transposes = any(m.is_turned for m in mentions(link.chain_text)) or known.topic in known.columns.values()
    clash = clash_in(trial)
    if not (clash and clash.multiplies_like_vectors and has_transposes) or link.is_denied:
        return None
    mend = trial.mend(("transpose",))
    return mend and Outcome("ill-formed", clash.worded(trial.claim, {}), cited(trial.facts), mend=described(mend))


def _misfit(trial: Trial, place: Place, known: Knowledge) -> Outcome | None:
    """An alarm if the shapes do not fit, unless some fair reading does."""
    outlines: dict[str, Outline] = {}
    if trial.statement is None and DOTS.search(trial.claim):
        claim, outlines = with_stand_ins(trial.claim)
        trial = Trial(claim, [])
    trial = shapes.kept_rectangular(trial, known)
    if not (trial.error and trial.is_ill_formed):
        return None
    clash = clash_in(trial)
    message = clash.worded(trial.claim, outlines) if clash else trial.error.diagnostic.message
    if excuse := excuse_for(trial, clash, known, place):
        return skipped(f"{message}; but {excuse}")
    facts = [fact for fact in trial.facts if fact.kind != "assumption"]
    mends = shapes.fitting_transposes(trial, known) if not outlines else []
    return Outcome("ill-formed", message, cited(facts), mend=described(mends[0]) if len(mends) == 1 else "")


def misfit_in(expression: str, place: Place, known: Knowledge) -> Outcome | None:
    """An alarm if the shapes within one expression do not fit. Where it cannot be read whole, its products must."""
    if len(mentions(expression)) < 2 and not DOTS.search(expression):
        return None
    trial = trial_of(f"{expression} = 0", known)
    outcome = _misfit_in(trial, place, known)
    is_seen = trial.statement and trial.claim.count(STAND_IN) == expression.count(STAND_IN)
    return outcome or (None if is_seen else misfit_in_products(expression, place, known))


def misfit_in_products(expression: str, place: Place, known: Knowledge) -> Outcome | None:
    """Only products that are plainly matrix algebra mean the same outside their formula."""
    chosen = [
        product
        for product in matrix_products(expression)
        if any(known.is_rectangular(mention.key, mention.letter) for mention in mentions(product))
    ]
    outcomes = (_misfit_in(trial_of(f"{product} = 0", known), place, known) for product in chosen[:MOST_PRODUCTS])
    return next(filter(None, outcomes), None)


def _misfit_in(trial: Trial, place: Place, known: Knowledge) -> Outcome | None:
    if trial.is_ill_formed:
        trial = shapes.refitted(trial, known) or trial
    outcome = _misfit(trial, place, known)
    if trial.statement and outcome is None:
        observing.from_use(known, trial.statement, trial.facts, place.line)
    return outcome if outcome and outcome.status == "ill-formed" else None


def _without_trace(link: Link, trial: Trial) -> Outcome | None:
    """A matrix by a matrix is often loose notation. It is a slip where the rule for the trace has the same result."""
    operator = _OPERATOR.fullmatch(link.left.text)
    if not (operator and trial.error and "no derivative of one by the other" in trial.error.diagnostic.message):
        return None
    traced = Trial(rf"{operator[1]} \operatorname{{tr}}({operator[2]}) = {link.right.text}", trial.facts)
    if not link.is_display or not traced.holding or not any(isinstance(n, Trace) for n in traced.nodes):
        return None
    message = f"{plain(operator[2])} is a matrix, so its derivative by a matrix is no matrix"
    return Outcome(
        "ill-formed", message, cited(trial.facts), mend=f"tr({operator[2].strip()}) in place of {operator[2].strip()}"
    )


def _unread(trial: Trial) -> Outcome:
    if trial.error is None:
        return skipped("it fits only if a matrix is square; declare its shape in a given")
    if endless := re.search(rf"{re.escape(ENDLESS)} ?(\\[A-Za-z]+)", trial.claim):
        return skipped(f"not read: the macro {endless[1]} expands for ever")
    message = without_stand_ins(trial.error.diagnostic.message)
    is_macro = message.startswith("the command") and not _STANDARD.match(message)
    hint = "; if it is a macro, name its file with --macros" * is_macro
    return skipped(f"not read: {message}{hint}")
