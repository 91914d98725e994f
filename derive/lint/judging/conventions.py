"""What every reader takes for granted, and `check` does not guess. Each convention is a given."""

import re
from collections.abc import Iterator, Sequence

from derive.lint.following.knowledge import Fact, Knowledge
from derive.lint.formulas.dots import shown_shapes
from derive.lint.formulas.names import Mention, has_derivative, head_of, keys_of, mentions, rewritten
from derive.lint.formulas.sides import indexed
from derive.lint.judging.idioms import spelled_out
from derive.lint.judging.trials import Trial
from derive.reading import Undefined
from derive.reading.text import syntax as sy

_FUNCTION_LETTERS = ("f", "g", "h", "F", "J", "L", "k", r"\phi", r"\psi", r"\ell", r"\kappa", r"\Gamma")
_MOMENT_OF = re.compile(r"(?:\{E\}|Var\}?|Cov\}?) ?(?:\\left)?[(\[]([^()\[\],]+?)(?:\\right)?[)\],]")
_ABBREVIATION = re.compile("[A-Z]{2,}|const")
_BARRED = re.compile(r"\\bar\{.*\}")
_FROM_ONE = re.compile(r"\\sum_\{(\w) ?= ?1\}\^\{?(\w)\b")
_INDEXED_LETTER = re.compile(r"[a-z]_[a-z]")


def trial_of(claim: str, known: Knowledge, *, unset: Sequence[str] = ()) -> Trial:
    """The claim under what is known. An assumption from another topic is left out, to fall back on."""
    claim = spelled_out(claim, known)
    shown = [Fact("convention", text, keys_of(text)[0]) for text in shown_shapes(claim)]
    facts = [fact for fact in known.facts_for(claim, unset=unset) if all(fact.subject != s.subject for s in shown)]
    facts = [*shown, *(fact for fact in facts if fact.kind != "assumption" or known.is_fresh(fact))]
    facts += means(claim, facts) if known.has_means else ()
    facts += [*_members(claim, facts), *_words(claim, facts)]
    trial = _with_functions(claim, facts, known.functions)
    if isinstance(trial.error, Undefined) and trial.error.is_called:
        called = {m.key for m in mentions(claim) if m.brackets and m.letter in (*_FUNCTION_LETTERS, "E")}
        trial = _with_functions(claim, facts, known.functions | called)
    if trial.error and "is random" in trial.error.diagnostic.message:
        return trial.adding(*_one_random_name(trial))
    return trial


def _texts(claim: str, facts: Sequence[Fact]) -> list[str]:
    return [claim, *(fact.text for fact in facts if fact.kind == "definition")]


def _words(claim: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    """A name such as RSS that is not defined is some number."""
    subjects = {fact.subject for fact in facts}
    named = {m.key: m for text in _texts(claim, facts) for m in mentions(text) if not m.brackets}
    for key, mention in named.items():
        if _ABBREVIATION.fullmatch(key) and key not in subjects:
            yield Fact("convention", rf"{mention.spelling} \in \mathbb{{R}}")


def means(claim: str, facts: Sequence[Fact]) -> list[Fact]:
    """A definition as a mean for each barred name that has none."""
    texts = _texts(claim, facts)
    barred = {m.key: m for text in texts for m in mentions(text) if _BARRED.fullmatch(m.key)}
    limits = _FROM_ONE.search(" ".join(texts))
    index, count = limits.groups() if limits else ("i", "n")
    average = rf"\frac{{1}}{{{count}}} \sum_{{{index}=1}}^{count}"
    return [
        Fact("convention", f"{mention.spelling} := {average} {mention.spelling[5:-1]}_{index}", key)
        for key, mention in barred.items()
        if not any(fact.subject == key and ":=" in fact.text for fact in facts)
    ]


def _members(claim: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    """In xᵀxᵢ, with both in bold, xᵢ is a row of X and no entry of x."""
    named = [mention for text in _texts(claim, facts) for mention in mentions(text)]
    for letter in dict.fromkeys(m.letter for m in named if m.is_member and _INDEXED_LETTER.fullmatch(m.key)):
        same = [mention for mention in named if mention.letter == letter]
        is_mixed = any(m.key == letter for m in same) and all(m.is_bold or "_" not in m.key for m in same)
        if is_mixed and letter != "e" and not any(fact.subject == f"{letter}_" for fact in facts):
            yield Fact("convention", rf"\mathbf{{{letter}}}_i := {letter.upper()}^T e_i")


def _with_functions(claim: str, facts: list[Fact], functions: set[str]) -> Trial:
    """A function that is not defined may be any function. Where nothing is differentiated, a call is just a value."""
    subjects = {fact.subject for fact in facts if fact.kind != "inferred"}

    def is_unknown(mention: Mention) -> bool:
        if mention.brackets is None or not subjects.isdisjoint(mention.keys) or mention.is_transposed:
            return False
        is_word = mention.letter[0] != "\\" and len(mention.letter) > 1
        first, *others = sy.factors_of(mention.brackets.body)
        is_plain_call = isinstance(sy.unscripted(first)[0], sy.Name) and (
            not others or sy.flat(first) in _FUNCTION_LETTERS
        )
        is_usual = mention.letter in _FUNCTION_LETTERS or mention.key.startswith(r"\mathcal")
        return mention.key in functions or is_word or (is_usual and is_plain_call)

    def value(mention: Mention) -> str | None:
        if not is_unknown(mention) or mention.brackets is None:
            return None
        written = claim[mention.span.start : mention.brackets.end]
        name = indexed("{}", written, claim)
        if mention.is_bold or mention.key == r"\phi":
            return rf"\boldsymbol{{\phi}}{name[-2:]}" if name[-2] == "_" else rf"\mathbf{{u}}^{{{name}}}"
        return name if name[-2] == "_" else f"L^{{{name}}}"

    texts = _texts(claim, facts)
    if has_derivative(claim) or any(is_unknown(mention) for text in texts[1:] for mention in mentions(text)):
        calls = {m.key: _signature(m) for text in texts for m in mentions(text) if m.brackets and m.key in "fgh"}
        return Trial(claim, [*(fact for key, fact in calls.items() if key not in subjects), *facts])
    return Trial(rewritten(claim, value, with_brackets=True), facts)


def _signature(call: Mention) -> Fact:
    assert call.brackets
    is_of_vector = any(isinstance(node, sy.Name) and node.bold for node in sy.descend(call.brackets))
    return Fact("convention", rf"{call.spelling}: \mathbb{{R}}{'^n' * is_of_vector} \to \mathbb{{R}}")


def _one_random_name(trial: Trial) -> Iterator[Fact]:
    """The name that stands alone in a moment, or else the response, the error or the estimate, is what is random.

    Two would be taken as independent, which the document may not say.
    """
    alone = {head.spelling for inside in _MOMENT_OF.findall(trial.claim) if (head := head_of(inside))}
    texts = _texts(trial.claim, trial.facts)
    defined = {fact.subject for fact in trial.facts if fact.kind == "definition"}
    free = {m.spelling: m for text in texts for m in mentions(text) if m.key not in defined}
    chosen = [m for spelling, m in free.items() if spelling in alone]
    chosen = chosen or [m for m in free.values() if m.key in ("y", r"\epsilon") or m.key.startswith(r"\hat")]
    if len(chosen) == 1:
        name = chosen[0]
        is_scalar = not name.is_bold and not any(m.is_turned for m in free.values())
        if is_scalar and not any(fact.subject == name.key for fact in trial.facts):
            yield Fact("convention", rf"{name.spelling} \in \mathbb{{R}}")
        yield Fact("convention", rf"{name.spelling} \text{{ random}}")
