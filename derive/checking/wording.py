"""Evidence in words."""

from collections.abc import Mapping

from derive.checking.deciding import Finding
from derive.checking.search import Counterexample, GaveUp, Plain, Trials
from derive.expr import Relation
from derive.expr.plain import plain

LONGEST_INLINE = 200
_FAILURES = {
    "=": "the two sides differ",
    "≠": "the two sides can be equal",
    "<": "the left side need not be the smaller",
    ">": "the left side need not be the larger",
    "≤": "the left side can be the larger",
    "≥": "the left side can be the smaller",
    "≻": "left − right need not be positive definite",
    "⪰": "left − right need not be positive semidefinite",
    "≺": "right − left need not be positive definite",
    "⪯": "right − left need not be positive semidefinite",
}


def explanation(link: Finding) -> str:
    match link.evidence:
        case Counterexample(smallest=Counterexample(note=note, mending=mending)):
            cure = f"; the given '{mending}' would allow it" if mending and mending not in note else ""
            return (note or _failure(link)) + cure
        case Trials(count, sizes):
            at = f" at {_size_ranges(sizes)}" if sizes and sizes[0] else ""
            return f"no proof found, but it held in {count} {'trial' if count == 1 else 'trials'}{at}"
        case GaveUp(reason):
            return reason
        case proof:
            return proof.method


def _failure(link: Finding) -> str:
    if isinstance(link.claim, Relation) and link.claim.sign in _FAILURES:
        return _FAILURES[link.claim.sign]
    return "the claim fails"


def _size_ranges(sizes: tuple[Mapping[str, int], ...]) -> str:
    ranges = []
    for name in sizes[0]:
        low, high = (end(choice[name] for choice in sizes) for end in (min, max))
        ranges.append(f"{plain(name)} = {low}" if low == high else f"{plain(name)} = {low}…{high}")
    return ", ".join(ranges)


def entries(value: Plain) -> list[list[str]]:
    """The rows of a value, as text."""
    rows = value if isinstance(value, list) else [value]
    return [[_number(entry) for entry in (row if isinstance(row, list) else [row])] for row in rows]


def _number(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def sides(witness: Counterexample) -> dict[str, Plain]:
    if witness.left is None and witness.right is None:
        return {}
    named = {"left": witness.left, "right": witness.right}
    return {name: "undefined" if value is None else value for name, value in named.items()}


def inline_counterexample(witness: Counterexample) -> str:
    sizes = [f"{plain(name)} = {size}" for name, size in witness.sizes.items()]
    values = [
        f"{plain(name)} = {_inline(value)}" for name, value in witness.values.items() if name not in witness.sizes
    ]
    outcome = ", ".join(f"{name} = {_inline(value)}" for name, value in sides(witness).items())
    text = ": ".join(part for part in (", ".join(sizes + values), outcome) if part)
    return text if len(text) <= LONGEST_INLINE else ", ".join([*sizes, "see the counterexample"])


def _inline(value: Plain) -> str:
    text = "; ".join(", ".join(row) for row in entries(value))
    return f"[{text}]" if isinstance(value, list) else text
