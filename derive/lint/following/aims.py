"""What a document sets out to minimise, or sets to zero."""

from collections import Counter
from collections.abc import Sequence

from derive.lint.following import cues
from derive.lint.following.knowledge import COEFFICIENTS, Knowledge, Objective
from derive.lint.following.learning import declare
from derive.lint.following.links import Link
from derive.lint.following.places import Place
from derive.lint.formulas.names import has_derivative, head_of, is_number, mentions, syntax_of, varied
from derive.reading.text import syntax as sy

_NO_OBJECTIVES = ("y", "h", r"\phi", r"\sigma")


def from_optimum(known: Knowledge, text: str, line: int) -> Objective | None:
    """The problem in `arg min_w f(w)` or `min_w f(w)`, if it has one variable and no constraint."""
    tree = syntax_of(text)
    first = tree.items[0] if isinstance(tree, sy.Sum) else tree
    head = first.items[0] if isinstance(first, sy.Term) else None
    below = sy.script_of(head, "_") if head else None
    if head is None or below is None or not sy.word_of(head).endswith(("min", "max")):
        return None
    variables = [mention.spelling for mention in varied(text) if mention.span.start in below.span]
    is_free = not isinstance(below, sy.Chain) or (below.signs == ("", "∈") and sy.flat(below.items[1])[0] == "R")
    if len(variables) != 1 or not is_free:
        return None
    if isinstance(below, sy.Chain) and (variable := head_of(variables[0])):
        declare(known, variable, variables[0], text[below.items[1].start : below.end], line)
    return _aim_at(known, Objective(text[head.end :].lstrip("} "), variables[0], line, known.topic))


def from_expression(known: Knowledge, text: str, place: Place) -> None:
    """An optimum, or an expression that the sentence says is minimised. Its variable is its one coefficient."""
    if from_optimum(known, text, place.line) or not cues.MINIMISING.search(place.lead_in):
        return
    coefficients = {m.key: m.spelling for m in mentions(text) if m.letter in COEFFICIENTS and not m.has_subscript}
    if len(coefficients) == 1 and not has_derivative(text) and not varied(text):
        _aim_at(known, Objective(text, coefficients.popitem()[1], place.line, known.topic))


def from_chain(known: Knowledge, links: Sequence[Link]) -> None:
    """A function of one variable may be minimised next, and a derivative may be set to zero."""
    first = links[0]
    head = head_of(first.left.text)
    if has_derivative(first.left.text):
        _from_derivative(known, links)
    elif head is None:
        from_expression(known, first.left.text, first.place)
    elif len(head.parameters) == 1 and not head.is_family and head.letter not in _NO_OBJECTIVES:
        if definition := known.definitions.get(head.key):
            body = definition.body
            _aim_at(known, Objective(body, head.parameters[0], definition.line, known.topic))


def _from_derivative(known: Knowledge, links: Sequence[Link]) -> None:
    variables = varied(links[0].left.text) or mentions(links[0].left.text)[1:2]
    worked_out = [link for link in links if not has_derivative(link.right.text) and not is_number(link.right.text)]
    if len(variables) == 1 and worked_out and all(link.sign in ("=", "!=") for link in links):
        last = worked_out[-1]
        _aim_at(known, Objective(last.right.text, variables[0].spelling, last.line, known.topic, is_derivative=True))


def named_problem(known: Knowledge, link: Link) -> Objective | None:
    """Least squares or ridge, in the link's own letters, if the prose has named it and the link has just its parts."""
    named = [mention for mention in mentions(link.claim) if mention.letter != "I"]
    spellings = {mention.key: mention.spelling for mention in named}
    penalty = spellings.pop(r"\lambda", "")
    name = "ridge" if penalty else "least-squares"
    keys = Counter(mention.key for mention in named if mention.is_capital)
    variables = [m.key for letters in (COEFFICIENTS, ("x",), ("b",)) for m in named if m.letter in letters]
    if known.problems.get(name) != known.topic or len(spellings) != 3 or keys.total() < 2 or not variables:
        return None
    matrix, variable = spellings.pop(keys.most_common()[0][0]), spellings.pop(variables[0])
    body = rf"\|{spellings.popitem()[1]} - {matrix} {variable}\|^2" + rf" + {penalty} \|{variable}\|^2" * bool(penalty)
    return Objective(body, variable, link.line, known.topic, name=name)


def _aim_at(known: Knowledge, objective: Objective) -> Objective:
    if not known.objectives or known.objectives[-1][:2] != objective[:2]:
        known.objectives.append(objective)
    return objective
