"""A verdict and its evidence. Whatever costs time to say is worked out when it is first asked for."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from derive.algebra import Proof
from derive.checking import report
from derive.checking.conditions import conditions_of
from derive.checking.deciding import HOLDING, Evidence, Finding, Status, weakest
from derive.checking.mends import Mend, mends_for
from derive.checking.search import Counterexample
from derive.checking.wording import explanation, inline_counterexample
from derive.expr import Claim, Diagnostic, Equivalence, Givens, Implication, Relation, latex
from derive.expr.latex import SIGNS

_EXIT_STATUSES = {"proved": 0, "tested": 0, "refuted": 1, "ill-formed": 1, "unreadable": 2, "undecided": 3}


class Source(NamedTuple):
    """What `check` was called with, as text."""

    claim: str
    given: tuple[str, ...]
    seed: int


@dataclass(frozen=True, repr=False)
class Verdict:
    """What is known about a claim. It is truthy if the claim is proved or tested; passing trials are not a proof."""

    status: Status
    source: Source | None
    links: tuple[Finding, ...] = ()
    """One for each relation of a chain. Empty if the claim could not be judged, and then `fault` says why."""
    givens: Givens = field(default_factory=Givens)
    text: str = ""
    """The text to which the links' spans refer."""
    fault: Diagnostic | None = None

    def __bool__(self) -> bool:
        return self.status in HOLDING

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUSES[self.status]

    @property
    def evidence(self) -> Evidence | Diagnostic:
        """In a chain, that of the first of the worst links."""
        evidence = self.fault or weakest(self.links).evidence
        return evidence.smallest if isinstance(evidence, Counterexample) else evidence

    @property
    def counterexample(self) -> Counterexample | None:
        return self.evidence if isinstance(self.evidence, Counterexample) else None

    @property
    def method(self) -> str | None:
        """How it was proved."""
        methods = [link.evidence.method for link in self.links if isinstance(link.evidence, Proof)]
        return "; ".join(dict.fromkeys(methods)) if self.status == "proved" else None

    @property
    def assumed(self) -> list[str]:
        """What was inferred for undeclared symbols, as further givens."""
        return list(self.givens.assumed)

    @cached_property
    def reading(self) -> str:
        """The claim as it was understood, in LaTeX. Empty if it was not."""
        claims = [link.claim for link in self.links]
        first = [latex(claim, self.givens) for claim in claims[:1]]
        return "".join([*first, *(_continued(*pair, self.givens) for pair in pairwise(claims))])

    @cached_property
    def conditions(self) -> list[str]:
        """In LaTeX, what both sides need in order to be defined, where the givens do not already ensure it."""
        return conditions_of([link.claim for link in self.links], self.givens)

    @cached_property
    def mends(self) -> list[Mend]:
        """Small changes after which a refuted or ill-formed claim holds. Each has itself been checked."""
        if self.status not in ("refuted", "ill-formed") or self.source is None:
            return []
        try:
            return mends_for(self.source.claim, self.source.given, self.links, self.source.seed)
        except Exception:
            # A bug in the search for advice must not cost the verdict.
            logging.getLogger(__name__).debug("internal error", exc_info=True)
            return []

    @property
    def summary(self) -> str:
        """The reason for the status, in one line and without the counterexample's values."""
        if self.fault is not None:
            return self.fault.message
        if self.method is not None:
            return self.method
        link = weakest(self.links)
        place = f"link {self.links.index(link) + 1} of {len(self.links)}: " if len(self.links) > 1 else ""
        return place + explanation(link)

    @property
    def message(self) -> str:
        if self.counterexample is not None:
            return f"{self.summary} ({inline_counterexample(self.counterexample)})"
        return f"holds for all sizes and values: {self.summary}" if self.status == "proved" else self.summary

    @property
    def place(self) -> Diagnostic | None:
        """The part of the author's text that is at fault."""
        if self.fault is not None:
            return self.fault if self.fault.text else None
        return None if self or not self.text else Diagnostic(self.summary, self.text, weakest(self.links).span)

    def to_json(self, *, mends: bool = False) -> dict[str, Any]:
        place = self.place
        fields = {
            "status": self.status,
            "reading": self.reading,
            "message": self.message,
            "conditions": self.conditions,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "assumed": self.assumed,
            "links": [{"claim": latex(link.claim, self.givens), "status": link.status} for link in self.links],
            "place": place and {"text": place.text, "start": place.span.start, "stop": place.span.stop},
        }
        return {**fields, "mends": [mend._asdict() for mend in self.mends]} if mends else fields

    def __str__(self) -> str:
        return report.as_text(self)

    def __repr__(self) -> str:
        return f"<Verdict {self.status}: {self.method or self.message}>"

    def _repr_markdown_(self) -> str:
        return report.as_markdown(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _continued(before: Claim, claim: Claim, givens: Givens) -> str:
    """A link as it goes on from the one before, without the side that they share."""
    match claim:
        case Relation(sign, left, right) if left is before.children[-1]:
            return f" {SIGNS[sign]} {latex(right, givens)}"
        case Implication(left, right) | Equivalence(left, right) if left is before.children[-1]:
            arrow = r"\implies" if isinstance(claim, Implication) else r"\iff"
            return f" {arrow} {latex(right, givens)}"
    return rf", \quad {latex(claim, givens)}"
