"""The density of a normal distribution, where a document writes it out."""

import re

from derive.lint.following.knowledge import Fact, Knowledge
from derive.lint.following.links import Link
from derive.lint.formulas.names import head_of
from derive.lint.formulas.respelling import respelled
from derive.lint.judging.conventions import trial_of
from derive.lint.judging.outcome import Outcome

_NORMAL = re.compile(
    r"\\mathcal ?\{N\} ?(?:\\left)?\((?P<point>[^,]+?)(?:\||;|\\mid|\\l?vert)"
    r"(?P<mean>.+),(?P<spread>[^,]+?)(?:\\right)?\)"
)
_DIMENSION = re.compile(
    r"2 ?\\pi ?(?:\\right)?\) ?\^ ?\{? ?-? ?(?:\\frac ?\{)?([A-Za-z])\b|\\frac\{([A-Za-z])\}\{2\} ?\\l"
)
"""As in (2π)ⁿ, or in n/2 before a logarithm."""
_SLIPS = ("sign", "inverse")
"""A square is none, since some authors give the standard deviation."""


def against_normal_density(link: Link, known: Knowledge) -> Outcome | None:
    """Verified if N(x | μ, Σ) on the left is written out rightly on the right, and an alarm if a slip is in the way."""
    normals = {name: found for name, text in link.left.unknowns.items() if (found := _NORMAL.fullmatch(text))}
    if link.sign != "=" or len(normals) != 1 or r"\pi" not in link.right.text or link.right.unknowns:
        return None
    name, normal = normals.popitem()
    point, mean, spread = (respelled(part.strip()) for part in normal.groups())
    if not (head := head_of(point)):
        return None
    gap = f"({point} - ({mean}))"
    givens = [rf"{name} := \det(2 \pi ({spread}))^{{-1/2}} \exp(-\frac{{1}}{{2}} {gap}^T ({spread})^{{-1}} {gap})"]
    trial = trial_of(link.claim, known)
    if all(fact.subject != head.key for fact in trial.facts):
        size = _DIMENSION.search(link.right.text)
        givens.insert(0, rf"{point} \in \mathbb{{R}}" + (f"^{size[1] or size[2]}" if size else ""))
    trial = trial.adding(*(Fact("convention", text) for text in givens))
    if trial.dropped or not trial.statement:
        return None
    if outcome := trial.verified("this is the density of that normal distribution"):
        return outcome
    mend = trial.mend(_SLIPS) if link.is_display and not trial.survivors else None
    return trial.alarm(mend, "this is not the density of that normal distribution") if mend else None
