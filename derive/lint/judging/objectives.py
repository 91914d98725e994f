"""An equation for a solution, against the objective that was stated before it."""

import re
from collections.abc import Iterator
from functools import partial

from derive.expr.plain import plain
from derive.lint.following import aims, cues
from derive.lint.following.knowledge import Fact, Knowledge, Objective
from derive.lint.following.links import Link
from derive.lint.formulas.names import Mention, first_name, has_derivative, head_of, mentions, rewritten
from derive.lint.judging import concessions, shapes
from derive.lint.judging.conventions import means
from derive.lint.judging.outcome import Outcome
from derive.lint.judging.trials import Trial

_FUNCTION = r"\mathrm{objective}"
_OPTIMUM = re.compile("min|max")
_ITERATE = re.compile(r"_(?:[a-z\d]|[a-z][+-]1)$")


def against_objective(link: Link, known: Knowledge) -> Outcome | None:
    """Verified if the link follows from a zero gradient. One that is said to, and does not, is an alarm."""
    if link.sign != "=" or not link.is_first or _OPTIMUM.search(link.claim):
        return None
    failure = None
    for objective, solution in _candidates(link, known):
        if objective.name and failure:
            break
        trial = _at_stationary_point(link, known, objective, solution)
        if trial.statement is None or any(not fact.line for fact in trial.dropped):
            continue
        is_latest = bool(objective.name) or objective is known.objectives[-1]
        is_about_it = is_latest and _has_same_symbols(link, objective, solution, trial)
        head = head_of(link.left.text)
        is_closed_form = is_about_it and head is not None and head.key == solution.key
        message = f"holds where {objective.wording} is {'zero' if objective.is_derivative else 'stationary'}"
        if outcome := trial.verified(message, needs_proof=not is_closed_form):
            return outcome
        if is_about_it:
            failure = partial(_unsolved, link, known, objective, trial, is_closed_form=is_closed_form)
    return failure() if failure else None


def _unsolved(
    link: Link, known: Knowledge, objective: Objective, trial: Trial, *, is_closed_form: bool
) -> Outcome | None:
    """It takes two signs of three: the text speaks of solving, the link is a closed form, a small edit mends it."""
    if not link.is_display or link.is_denied or cues.CONSTRAINED.search(link.place.surroundings):
        return None
    is_announced = bool(cues.SOLVING.search(link.words))
    if not (is_announced or is_closed_form) or shapes.squared(trial, known):
        return None
    if trial.survivors or concessions.saves_a_solution(trial):
        return None
    mend = trial.mend()
    is_near = objective.topic == known.topic and not objective.name
    if mend and mend.kind == "factor" and (not is_near or not is_announced or cues.LOOSE.search(link.words)):
        return None
    on_data = concessions.on_vectors(trial, except_for=first_name(objective.variable).key)
    if not mend and (not (is_announced and is_closed_form and is_near) or concessions.first_that_holds(on_data)):
        return None
    what = "make {} zero" if objective.is_derivative else "solve {}"
    return trial.alarm(mend, f"this does not {what.format(objective.wording)}")


def solves(closed_form: Fact, objective: Objective, known: Knowledge) -> Outcome | None:
    """Verified if a formula that came before its objective has zero gradient."""
    name, _, value = closed_form.text.partition(":=")
    facts = known.facts_for(f"{value} + ({objective.body})", unset=[first_name(objective.variable).key])
    function = Fact("convention", f"{_FUNCTION}({objective.variable}) := {objective.body}")
    message = f"this objective has zero gradient at the formula for {plain(name)} on line {closed_form.line}"
    return Trial(rf"\nabla {_FUNCTION}({value}) = 0", [*facts, function]).verified(message)


def _candidates(link: Link, known: Knowledge) -> Iterator[tuple[Objective, Mention]]:
    """Each recent objective, and then one that is only named, with the link's name for its variable."""
    for objective in filter(None, (*reversed(known.objectives), aims.named_problem(known, link))):
        variable = first_name(objective.variable)
        named = {m.key: m for m in mentions(link.claim) if m.letter == variable.letter}
        is_near = objective.topic == known.topic or not objective.is_derivative
        has_call = any(m.brackets and m.key in known.functions for m in mentions(link.claim))
        if named and is_near and not has_call and _uses_only_its_letters(link, objective, known):
            yield from ((objective, m) for m in named.values() if len(named) == 1 or m.key == variable.key)


def _uses_only_its_letters(link: Link, objective: Objective, known: Knowledge) -> bool:
    """A letter that the objective lacks, even through definitions, cannot be in a consequence of it."""
    texts = (objective.body, objective.variable, *(fact.text for fact in known.facts_for(objective.body)))
    letters = {mention.letter.lower() for text in texts for mention in mentions(text)} | {*"ijn"}
    return all(m.letter.lower() in letters or known.definitions.keys() & m.keys for m in mentions(link.claim))


def _at_stationary_point(link: Link, known: Knowledge, objective: Objective, solution: Mention) -> Trial:
    variable = first_name(objective.variable)
    claim = rewritten(link.claim, lambda m: variable.spelling if m.key == solution.key else None)
    facts = known.facts_for(f"{claim} + ({objective.body})", unset=[variable.key])
    if objective.name:
        facts = [fact for fact in facts if fact.is_shape]
    facts += means(f"{claim} + ({objective.body})", facts) if known.has_means else ()
    if objective.is_derivative:
        return Trial(claim, [*facts, Fact("condition", f"{objective.body} = 0")])
    gradient = rf"\nabla_{{{variable.spelling}}} {_FUNCTION}({variable.spelling}) = 0"
    function = Fact("convention", f"{_FUNCTION}({variable.spelling}) := {objective.body}")
    return Trial(claim, [*facts, function, Fact("condition", gradient)])


def _has_same_symbols(link: Link, objective: Objective, solution: Mention, trial: Trial) -> bool:
    """Whether the link relates the variable to all the objective's other symbols, and to no more."""
    if has_derivative(link.claim) or trial.dropped or _ITERATE.search(solution.key):
        return False
    problem = Trial(f"{objective.body} = 0", trial.facts).readings
    symbols = [
        {s.name for s in readings[0][0].symbols if not s.integer} for readings in (problem, trial.readings) if readings
    ]
    return len(symbols) == 2 and symbols[0] == symbols[1]
