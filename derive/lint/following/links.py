"""A link, with the chain and the sentence that it stands in."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from derive.lint.documents.tex import Token
from derive.lint.following import cues
from derive.lint.following.places import Place
from derive.lint.formulas.chains import ARROW, Chain
from derive.lint.formulas.sides import Side
from derive.lint.formulas.tidying import RELATIONS

_ZERO = re.compile(r"(?:\\(?:mathbf|boldsymbol|bm|bf|vec)|[{ ])*0\}*(?:_.*)?")
_AS_EQUALITY = (":=", "=:", "≡", "!=")


class Link(NamedTuple):
    place: Place
    chain: Chain
    sides: Sequence[Side]
    number: int
    """Of the signs before it in the chain."""

    @property
    def token(self) -> Token:
        return self.chain.signs[self.number]

    @property
    def sign(self) -> str:
        return RELATIONS[self.token.text]

    @property
    def line(self) -> int:
        return self.place.formula.source.line_at(self.token.start)

    @property
    def left(self) -> Side:
        return self.sides[self.number]

    @property
    def right(self) -> Side:
        return self.sides[self.number + 1]

    @property
    def claim(self) -> str:
        if self.sign == "⊥":
            return rf"\langle {self.left.text}, {self.right.text} \rangle = 0"
        return f"{self.left.text} {'=' if self.sign in _AS_EQUALITY else self.token.text} {self.right.text}"

    @property
    def is_display(self) -> bool:
        return self.place.is_display

    @property
    def is_first(self) -> bool:
        return self.number == 0

    @property
    def is_alone(self) -> bool:
        return len(self.chain.signs) == 1 and bool(self.chain.sides[0])

    @property
    def chain_text(self) -> str:
        return " = ".join(side.text for side in self.sides)

    @property
    def is_set_to_zero(self) -> bool:
        is_equation = all(RELATIONS[sign.text] in ("=", *_AS_EQUALITY) for sign in self.chain.signs)
        return is_equation and any(_ZERO.fullmatch(side.text) for side in self.sides)

    @property
    def remarks(self) -> str:
        return " ".join(self.chain.remarks)

    @property
    def words(self) -> str:
        """The sentence that the link stands in."""
        return f"{self.place.lead_in} {self.chain.opening} {self.remarks} {self.place.follow_on}"

    @property
    def clause(self) -> str:
        """The same, without the conditions that come before its main clause."""
        return cues.MAIN_CLAUSE.split(self.place.lead_in)[-1] + self.words[len(self.place.lead_in) :]

    @property
    def is_denied(self) -> bool:
        return bool(cues.DENIAL.search(self.clause) or cues.LATER_DENIAL.match(self.place.after.lower()))

    @property
    def is_premise(self) -> bool:
        """An arrow follows it."""
        return any(chain is self.chain and after.opening == ARROW for chain, after in pairwise(self.place.chains))

    @property
    def is_stated_as_condition(self) -> bool:
        is_denied = self.is_denied or cues.DENIAL.search(self.words)
        return bool(cues.CONDITION.search(self.clause) or is_denied or self.is_premise)
