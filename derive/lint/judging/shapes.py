"""Other shapes for the names in a trial, so that it fits and a rectangular matrix stays rectangular."""

import re

from derive.expr import Shape
from derive.expr.shapes import size_latex
from derive.lint.following.knowledge import Fact, Knowledge
from derive.lint.formulas.names import Mention
from derive.lint.judging.trials import Trial
from derive.reading import Edit


def squared(trial: Trial, known: Knowledge) -> list[tuple[Mention, Shape]]:
    """The matrices that this reading takes to be square, though the document does not."""
    return [
        (mention, node.shape)
        for mention, node in trial.named_shapes()
        if node.shape.is_square and not node.shape.is_scalar and known.is_rectangular(mention.key, mention.letter)
    ]


def kept_rectangular(trial: Trial, known: Knowledge) -> Trial:
    """The same trial, with sizes of its own for a matrix that fitted only by being square."""
    for mention, shape in squared(trial, known)[:1]:
        if mention.letter != "X" and not squared(Trial(trial.claim, []), known):
            break
        used = " ".join((trial.claim, *trial.given))
        rows = size_latex(shape.rows)
        other = next(letter for letter in "pdmkqrs" + "PDQ" if not re.search(rf"\b{letter}\b", used) and letter != rows)
        for sizes in (rf"{other} \times {rows}", rf"{rows} \times {other}"):
            declaration = Fact("convention", rf"{mention.spelling} \in \mathbb{{R}}^{{{sizes}}}", mention.key)
            others = [fact for fact in trial.facts if fact.subject != mention.key]
            if (rectangular := Trial(trial.claim, [declaration, *others])).statement:
                break
        return rectangular
    return trial


def refitted(trial: Trial, known: Knowledge) -> Trial | None:
    """A reading that fits once what is only inferred, or was said under another topic, is left out.

    One that keeps each rectangular matrix rectangular comes first.
    """
    firm = [fact for fact in trial.facts if known.is_fresh(fact) or fact.kind == "definition"]
    fresh = [fact for fact in firm if known.is_fresh(fact)]
    choices = (firm, fresh, [fact for fact in fresh if fact.kind != "inferred"])
    fitting = None
    for facts in choices:
        if len(facts) < len(trial.facts) and (other := Trial(trial.claim, facts)).statement:
            if not squared(other, known):
                return other
            fitting = fitting or other
    return fitting


def fitting_transposes(trial: Trial, known: Knowledge) -> list[Edit]:
    """The transposes, put in or taken out, after which the shapes fit."""
    edits = ((edit, Trial(edit.text, trial.facts)) for edit in trial.edits(("transpose",)))
    return [edit for edit, other in edits if other.statement and not other.dropped and not squared(other, known)]
