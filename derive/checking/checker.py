"""From a claim to its verdict."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from derive.checking.deciding import HOLDING, Finding, decide, findings, weakest
from derive.checking.verdict import Source, Verdict
from derive.expr import Claim, DeriveError, Diagnostic, Givens, IllFormed, latex
from derive.reading import Statement, Undefined, about_any_function, as_data_matrix, read_claim, under_other_conventions
from derive.reading.stock import as_text, given_texts


def check(claim: Any, given: str | Sequence[str] = (), *, seed: int = 0) -> Verdict:
    """Prove or refute a claim, written as text or as a SymPy relation. Bad text gives a verdict too, never an error.

    >>> check("(AB)^T = B^T A^T").status
    'proved'
    >>> check("A^T = A", given="A: n x n").mends[0].description
    'holds if A is symmetric'
    """
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    texts: Any = [given] if is_one else given
    source = None
    try:
        text, carried = as_text(claim)
        stated = (each for part in texts if part is not None for each in given_texts(part))
        source = Source(text, (*stated, *carried), seed)
        return _fairest_verdict(source)
    except DeriveError as error:
        return Verdict("ill-formed" if isinstance(error, IllFormed) else "unreadable", source, fault=error.diagnostic)
    except RecursionError:
        return Verdict("unreadable", source, fault=Diagnostic("the claim and its definitions are nested too deeply"))
    except Exception as error:
        # In a batch, a class or a document, a bug must cost one claim and not the run.
        logging.getLogger(__name__).debug("internal error", exc_info=True)
        message = f"internal error ({type(error).__name__}: {error}); please report this claim"
        return Verdict("undecided", source, fault=Diagnostic(message))


def judge(claim: Claim, givens: Givens, *, seed: int = 0) -> Verdict:
    """The verdict on a claim that is already a tree. Having no text, it has no mends."""
    link = Finding(claim, range(0), decide(claim, givens, seed=seed))
    return Verdict(link.status, None, (link,), givens)


def _fairest_verdict(source: Source) -> Verdict:
    """What the author left unsaid is not held against the claim."""
    try:
        statement = read_claim(source.claim, source.given)
    except Undefined as fault:
        # What holds for every function holds for the one that the author has in mind.
        general = about_any_function(source.claim, source.given, fault)
        if general and (held := _verdict_on(general, source)):
            return held
        raise
    verdict = _verdict_on(statement, source)
    if verdict.status != "refuted":
        return verdict
    # A claim is not refuted by a guess of ours. The verdict shows which convention it holds under.
    for other in under_other_conventions(statement):
        if held := _verdict_on(other, source):
            return held
    # What is false even for a square X was a slip in its shapes.
    if shapes := as_data_matrix(statement):
        misfit = check(source.claim, (*source.given, *shapes), seed=source.seed)
        return misfit if misfit.status == "ill-formed" else verdict
    return verdict


def _verdict_on(statement: Statement, source: Source) -> Verdict:
    links = findings(statement, seed=source.seed)
    status = weakest(links).status
    for alternative in statement.alternatives:
        other = weakest(findings(alternative, seed=source.seed)).status
        if other != status and not (other in HOLDING and status in HOLDING):
            first, second = _first_difference(statement, alternative)
            message = (
                f"this has two readings, so add brackets: as {first} it is {status}, and as {second} it is {other}"
            )
            return Verdict("unreadable", source, fault=Diagnostic(message))
    return Verdict(status, source, links, statement.givens, text=statement.text)


def _first_difference(one: Statement, other: Statement) -> tuple[str, str]:
    pairs = [(latex(a.claim), latex(b.claim)) for a, b in zip(one.links, other.links, strict=False)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
