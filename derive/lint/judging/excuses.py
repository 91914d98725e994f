"""Why shapes that do not fit may be no mistake: loose notation, a reused symbol, or two sizes that are one."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from derive.expr.plain import plain
from derive.lint.following import cues
from derive.lint.following.knowledge import DATA_MATRICES, Fact, Knowledge
from derive.lint.following.observing import matrices_in_gram_inverses
from derive.lint.following.places import Place
from derive.lint.formulas.names import Mention, has_derivative, head_of, is_number, keys_of, mentions, rewritten, varied
from derive.lint.formulas.sides import stand_in
from derive.lint.judging.clashes import Clash
from derive.lint.judging.shapes import fitting_transposes, squared
from derive.lint.judging.trials import SLIPS_OF_SHAPE, Trial, alone_and_together

_IDENTITY = re.compile(r"(?<![\\A-Za-z])I(?![A-Za-z_])")
_SIZE = re.compile(r"\b(?:[b-zA-Z]|[2-9]|\d\d+)\b")
"""In the wording of a shape, where "a" is an article."""
_OTHER_MEANING = "the notation may mean something else"
_REUSED = "it fits if a symbol is reused with another shape"
_JOINED = re.compile(r"\[[^\[\]]*[;,][^\[\]]*\]|^(?:\\left)?\([^()]*,[^()]*\)$")
_PARTITIONED = re.compile(r"\\begin\{(?:\w*matrix|array)\}.*_")
_BRACKETED = re.compile(r"(?:\\left)?\((.*?)(?:\\right)?\)")
_SPELLED_PRODUCT = re.compile(r"(?<![\^_{])\*|\\(?:cdot|ast)\b")
_APART = re.compile(r"[=+()]")
_BARE_GRADIENT = re.compile(r"\\nabla ?[A-Za-z]")
_PRIME = re.compile(r"'|\^\{?\\prime\}?")


def excuse_for(trial: Trial, clash: Clash | None, known: Knowledge, place: Place) -> str:
    """Empty if there is none."""
    if clash is None:
        return _OTHER_MEANING
    if cues.MISFIT.search(f"{place.lead_in} {place.follow_on} {place.after[:100].lower()}"):
        return "the text says so itself"
    if loose := _loose_notation(trial, clash):
        return loose
    if equal := _equal_sizes(trial, clash, known):
        return f"it fits given {equal}"
    named = mentions(trial.claim)
    if calls := [m for m in named if m.brackets and (m.key in known.functions or _looks_called(m, trial))]:
        if not all(_is_defined(trial, mention) for mention in calls):
            return f"{plain(calls[0].spelling)} may be a function"
    held = [fact for fact in trial.facts if known.is_fresh(fact) and fact.kind in ("shape", "definition", "convention")]
    may_be_square = bool(cues.SQUARE.search(place.lead_in + " " + place.follow_on))
    if may_be_square:
        held = [fact for fact in held if fact.subject not in known.rectangular or fact.paragraph == known.paragraph]
    for reason, other in _rereadings(trial.claim, held, known):
        fits = other.statement and (may_be_square or not squared(other, known))
        if fits or (other.error and not other.is_ill_formed):
            return reason
    return _REUSED if _is_general_law(trial, known, place) else ""


def may_reuse_names(trial: Trial, known: Knowledge) -> bool:
    """Whether a shape was stated a while ago, in a formula that is not about the data."""
    is_about_data = any(mention.letter in DATA_MATRICES for mention in mentions(trial.claim))
    return not is_about_data and not all(known.is_recent(fact) for fact in trial.facts)


def _is_general_law(trial: Trial, known: Knowledge, place: Place) -> bool:
    """AB ≠ BA, long after A was m×n, is about any matrices. A display that one transpose mends is not."""
    if not may_reuse_names(trial, known) or any(matrices_in_gram_inverses(trial.claim)):
        return False
    fits = not Trial(trial.claim, [fact for fact in trial.facts if known.is_recent(fact)]).is_ill_formed
    return fits and not (place.is_display and fitting_transposes(trial, known))


def _equal_sizes(trial: Trial, clash: Clash, known: Knowledge) -> str:
    """A size letter may be another size, unless they are the two sides of a matrix here, or a slip explains more."""
    may_be_square = _may_be_square(trial, clash)
    sides = [set(_SIZE.findall(fact.text.rpartition("^")[2])) for fact in trial.facts if r"\in" in fact.text]
    sizes = dict.fromkeys(_SIZE.findall(f"{clash.one} {clash.other}"))
    for one, other in combinations(sorted(sizes, key=str.isdigit), 2):
        if any(set(keys_of(fact.text)) == {one, other} for fact in (*known.passing, *known.conditions)):
            return f"{one} = {other}"
        if one.isalpha() and (may_be_square or not any({one, other} <= pair for pair in sides)):
            merged = [fact._replace(text=_renamed_size(fact.text, one, other)) for fact in trial.facts]
            if Trial(_renamed_size(trial.claim, one, other), merged).statement and not trial.mend(SLIPS_OF_SHAPE):
                return f"{one} = {other}"
    return ""


def _may_be_square(trial: Trial, clash: Clash) -> bool:
    """Who inverts an m×n matrix A speaks of the case m = n, unless A holds data or stands beside its transpose."""
    name = head_of(clash.first) if not clash.second else None
    if name is None or name.key in (*DATA_MATRICES, *matrices_in_gram_inverses(trial.claim)):
        return False
    return not any(
        one.key == other.key and one.letter == name.letter and one.is_transposed != other.is_transposed
        for one, other in pairwise(mentions(trial.claim))
        if not _APART.search(trial.claim, one.span.stop, other.span.start)
    )


def _renamed_size(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\\A-Za-z]){old}(?![A-Za-z])", new, text)


def _loose_notation(trial: Trial, clash: Clash) -> str:
    """What authors write, and readers accept, though the shapes differ."""
    problem, kinds, parts = clash.problem, clash.kinds, (clash.first, clash.second)
    if any(map(_JOINED.search, parts)):
        return "the blocks may be joined in the other direction"
    if "multiplied" in problem:
        if (inside := _BRACKETED.fullmatch(clash.second)) and head_of(inside[1]):
            return "one name in brackets may be an argument"
        is_square = clash.first == clash.second and clash.first.endswith(")")
        has_sign = _SPELLED_PRODUCT.search(trial.claim) and clash.one == clash.other and clash.first != clash.second
        is_entrywise = has_sign or (clash.multiplies_like_vectors and not is_square)
        return "the product may be meant entry by entry" if is_entrywise else ""
    if "added" in problem:
        return "the smaller one may be broadcast" if kinds[0] != kinds[1] else ""
    if "equal" in problem:
        is_turned = clash.one.split("×") == clash.other.split("×")[::-1] or kinds == ["column", "row"]
        if is_turned and (kinds == ["column", "row"] or has_derivative(trial.claim)):
            return "a row may stand for a column"
        if _PARTITIONED.search(trial.claim) and any(map(head_of, parts)):
            return "the entries may be blocks"
        if _BARE_GRADIENT.fullmatch(clash.first):
            return "the gradient may be by another symbol"
        if varied(trial.claim) and not has_derivative(trial.claim):
            return "an optimum may stand for its place or for its value"
        is_bare = any(head_of(part) or is_number(part) for part in parts)
        return "a single letter or number may stand for any shape" if is_bare and "scalar" in kinds else ""
    if "determinant" in problem and "det" not in trial.claim:
        return "the bars may be a norm, or the letter may stand for a square matrix here"
    is_lone_name = (name := head_of(clash.first)) and [m.letter for m in mentions(trial.claim)].count(name.letter) == 1
    if "power" in problem and ("matrix" not in kinds or is_lone_name):
        return "the exponent may be a label, or act on each entry"
    return _OTHER_MEANING if clash.second else ""


def _looks_called(mention: Mention, trial: Trial) -> bool:
    """J(w) and σ(Xw) may be calls. X(XᵀX)⁻¹ is none, and neither is A(x + y) once A has a shape."""
    assert mention.brackets
    inside = [other for other in mentions(trial.claim) if other.span.start in mention.brackets.span]
    is_array = mention.is_transposed or mention.is_bold or any(f.subject == mention.key for f in trial.facts)
    return not is_array and all(other.key != mention.key for other in inside) and mention.letter not in "X\\lambda"


def _is_defined(trial: Trial, mention: Mention) -> bool:
    return any(fact.subject == mention.key and fact.kind == "definition" for fact in trial.facts)


def _rereadings(claim: str, held: Sequence[Fact], known: Knowledge) -> Iterator[tuple[str, Trial]]:
    """Other things that the names may stand for, each as a reason and a trial."""
    yield _REUSED, Trial(claim, held)
    settled = {fact.subject for fact in held} | {key for key, topic in known.columns.items() if topic == known.topic}

    def freed(mention: Mention) -> str | None:
        if mention.key in settled or known.is_rectangular(mention.key, mention.letter) or mention.letter == "I":
            return None
        is_count = mention.key in "ijkmnpdNMD" and not mention.is_bold and not mention.is_transposed
        if is_count or (mention.brackets and mention.key in known.functions):
            return None
        is_vector = mention.is_bold and not mention.is_capital
        return (r"\mathbf{u}" if is_vector else "L") + f"^{{{stand_in(mention.key)}}}"

    def opened(fact: Fact) -> Fact:
        subject, sign, body = fact.text.partition(":=")
        return fact if "(" in subject else fact._replace(text=subject + sign + rewritten(body, freed))

    open_claim, open_facts = rewritten(claim, freed), [opened(fact) for fact in held]
    yield "it fits if an undeclared symbol has another shape", Trial(open_claim, open_facts)
    if any(mention.has_prime for mention in mentions(claim)):
        primed = _PRIME.sub(r"^{\\mathrm{prime}}", claim)
        yield "it fits if a prime is part of a name", Trial(primed, held)
    if _IDENTITY.search(claim) and (ones := Trial(_IDENTITY.sub("1", claim), held)).statement:
        yield "it fits if I is a vector of ones", ones
    lower = {m.key: m for m in mentions(open_claim) if not m.is_capital and known.columns.get(m.key) != known.topic}
    rows = [key for key in lower if not any(f.subject == key and r"\times" in f.text for f in held)][:6]
    for keys in alone_and_together(rows):
        if (turned := Trial(_as_rows(open_claim, keys), open_facts)).statement:
            yield "it fits if a vector is a row", turned


def _as_rows(claim: str, keys: Sequence[str]) -> str:
    return rewritten(claim, lambda mention: f"({mention.spelling})^T" if mention.key in keys else None)
