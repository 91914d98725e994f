"""Two shapes that do not fit, from the reader's message."""

import re
from typing import NamedTuple

from derive.expr.plain import plain
from derive.lint.formulas.dots import Outline
from derive.lint.formulas.sides import STAND_IN
from derive.lint.judging.trials import Trial

_OF_TWO = re.compile(r"(?P<first>.*) is (?P<one>.*?) but (?P<second>.*) is (?P<other>.*?), so (?P<problem>.*)")
_OF_ONE = re.compile(r"(?P<first>.*) is (?P<one>.*?), but (?P<problem>(?:an inverse|a power|a determinant|.*trace).*)")


class Clash(NamedTuple):
    """`first` has the shape `one`, and `second` the shape `other`. There is no second where a square is needed."""

    first: str
    one: str
    problem: str
    second: str = ""
    other: str = ""

    @property
    def kinds(self) -> list[str]:
        """Scalar, column, row or matrix for each of the two, in alphabetical order."""
        return sorted(map(_kind, (self.one, self.other or self.one)))

    @property
    def multiplies_like_vectors(self) -> bool:
        """Two columns, or two rows."""
        return "multiplied" in self.problem and self.kinds[0] == self.kinds[1] != "matrix"

    def worded(self, claim: str, outlines: dict[str, Outline]) -> str:
        """In plain text. `outlines` are the matrices that stand-ins replaced."""
        first = _with_shape(self.first, self.one, claim, outlines)
        if not self.second:
            return f"{first}, but {self.problem}"
        return f"{first} but {_with_shape(self.second, self.other, claim, outlines)}, so {self.problem}"


def clash_in(trial: Trial) -> Clash | None:
    message = trial.error.diagnostic.message if trial.error else ""
    found = _OF_TWO.fullmatch(message) or _OF_ONE.fullmatch(message)
    return Clash(**found.groupdict()) if found else None


def _kind(shape: str) -> str:
    if "scalar" in shape:
        return "scalar"
    return "column" if shape.endswith(("×1", "column")) else "row" if shape.startswith(("1×", "a row")) else "matrix"


def _with_shape(quoted: str, shape: str, claim: str, outlines: dict[str, Outline]) -> str:
    # The reader shortens a long quotation, which may cut a command in two.
    opening, _, ending = map(re.escape, quoted.partition(" … "))
    whole = re.search(f"{opening}(?:(?!{opening}).)*?{ending}", " ".join(claim.split()))
    quoted = whole[0] if whole and ending else quoted
    if len(inside := [outline for name, outline in outlines.items() if name in quoted]) == 1:
        words, rows, cols = inside[0]
        is_transposed = quoted.rstrip("} ").endswith("T")
        return f"the transpose of {words} is {cols}×{rows}" if is_transposed else f"{words} is {rows}×{cols}"
    return f"{'one part' if inside or 'begin' in quoted or STAND_IN in quoted else plain(quoted)} is {shape}"
