"""Shorthand that a reader of notes expands: (f + g)(x), ∂L(ŵ)/∂w, and sums that count from 0."""

import re
from itertools import pairwise

from derive.lint.following.knowledge import Knowledge
from derive.lint.formulas.dots import dots_as_sums
from derive.lint.formulas.names import mentions, nodes_of, rewritten, varied
from derive.reading.text import syntax as sy

_FROM_ZERO = re.compile(r"\\sum ?_\{(\w) ?= ?0\} ?\^(?:\{([^{}]+)\}|(\w))")
_SUBSCRIPT = re.compile(r"_\{\w+\}")
_OTHER_COUNTING = re.compile(r"\\sum|_\{?\d")


def spelled_out(claim: str, known: Knowledge) -> str:
    if "E" not in known.definitions and "E" not in known.shapes:
        claim = rewritten(claim, lambda m: r"\mathbb{E}" if m.key == "E" and m.brackets else None)
    return _at_their_points(dots_as_sums(counted_from_one(_pointwise(claim, known))))


def counted_from_one(claim: str) -> str:
    """β₀ … β_d are the d + 1 entries of β, where the index is only ever a subscript."""
    sums = _FROM_ZERO.findall(claim)
    rest = _FROM_ZERO.sub("", claim)
    is_plain = not any(re.search(rf"(?<![_A-Za-z\\]){index}\b", _SUBSCRIPT.sub("", rest)) for index, *_ in sums)
    if not sums or not is_plain or _OTHER_COUNTING.search(rest):
        return claim
    return _FROM_ZERO.sub(lambda found: rf"\sum_{{{found[1]}=1}}^{{{found[2] or found[3]}+1}}", claim)


def _at_their_points(claim: str) -> str:
    """∂L(ŵ)/∂w is the derivative by w, at ŵ."""
    for variable in varied(claim)[:1]:
        side = claim.partition("=")[0]
        points = {m.key: m for m in mentions(side) if m.letter == variable.letter and m.key != variable.key}
        if len(points) == 1 and sum(m.key == variable.key for m in mentions(side)) == 1 and "frac" in side[:7]:
            point = next(iter(points.values()))
            if not point.has_subscript and not variable.has_subscript:
                general = rewritten(side, lambda m: variable.spelling if m.key in points else None)  # noqa: B023
                return rf"\left. {general} \right|_{{{variable.spelling} = {point.spelling}}}" + claim[len(side) :]
    return claim


def _pointwise(claim: str, known: Knowledge) -> str:
    """(αf + g)(x) is αf(x) + g(x)."""
    named = mentions(claim)
    functions = {m.key for m in named if m.key in "fgh" and (m.brackets or m.key in known.functions)}
    terms = [node for node in nodes_of(claim) if isinstance(node, sy.Term)]
    pairs = [pair for term in terms for pair in pairwise(term.items) if all(map(_is_bracketed, pair))]
    for combined, point in pairs if r"\circ" not in claim else ():
        inside = [m for m in named if m.span.start in combined.span]
        if functions & {m.key for m in inside} and not any(m.brackets or m.has_prime for m in inside):
            applied = _applied(claim[combined.start : combined.end], claim[point.start : point.end])
            return _pointwise(claim[: combined.start] + applied + claim[point.end :], known)
    return claim


def _applied(functions: str, point: str) -> str:
    return rewritten(functions, lambda mention: mention.key + point if mention.key in "fgh" else None)


def _is_bracketed(node: sy.Syntax) -> bool:
    return isinstance(node, sy.Fenced) and node.fence == "("
