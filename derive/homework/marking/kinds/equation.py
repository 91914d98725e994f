"""An equation, or a system. It is right if it has the key's solutions, whatever the other symbols are."""

import re
from collections.abc import Sequence
from itertools import pairwise

from derive.expr import Conjunction, DeriveError, Unreadable
from derive.homework.marking.final import (
    NEAR_MISSES,
    RIGHT_ON_THE_WAY,
    SEVERAL,
    label_of,
    mark_by_entries,
    mark_formula,
)
from derive.homework.marking.form import forbidden_in, unevaluated
from derive.homework.marking.key import Key
from derive.homework.marking.marks import Mark, incorrect
from derive.homework.marking.readings import LONGEST_FITTED
from derive.homework.marking.working import Line
from derive.reading import read_expression

MOST_SIDES = 8

_INDEX = re.compile(r"_\{?([ijk])")


def mark_equation(key: Key, lines: Sequence[Line], given: tuple[str, ...]) -> Mark:
    if any(len(line.sides) > MOST_SIDES for line in lines):
        raise Unreadable(f"an equation has more than the limit of {MOST_SIDES} sides")
    # An expression that leads to an equation is working.
    lines = [*(line for line, after in pairwise(lines) if line.sides[1:] or after.opener != "so"), lines[-1]]
    if any(not line.sides[1:] for line in lines[:-1]) and not isinstance(key.tree, Conjunction):
        raise Unreadable(SEVERAL)
    if not lines[1:] and not lines[0].sides[1:] and _is_value(lines[-1].text, given):
        return incorrect("other", "This is not an equation. The question asks for one, with two sides.")
    equations = [equation_in(key, line, given) for line in lines]
    start = max(place for place, line in enumerate(lines) if not place or line.opener == "so")
    tails = [", ".join(equations[place:]) for place in range(len(equations))]
    if isinstance(key.tree, Conjunction):
        # Words may stand between the equations of a system, so it may begin at any line.
        final = next((text for text in tails if label_of(key, text, given) == "correct"), tails[start])
        rivals = []
    else:
        final, rivals = equations[-1], equations[start:-1]
    mark = _mark_final(key, final, given)
    if mark.outcome == "incorrect" and any(
        label_of(key, text, given) == "correct" for text in (*equations, tails[start])
    ):
        return mark.for_review(RIGHT_ON_THE_WAY)
    if mark.outcome == "correct" and any(label_of(key, text, given) in NEAR_MISSES for text in rivals):
        raise Unreadable(SEVERAL)
    return mark


def _mark_final(key: Key, text: str, given: tuple[str, ...]) -> Mark:
    """An equation with a free index is meant for each value of it."""
    try:
        return mark_formula(key, text, given)
    except Unreadable:
        left, *right = text.split(" = ")
        for index in sorted(set(_INDEX.findall(text))) if len(right) == 1 and len(text) <= LONGEST_FITTED else ():
            if mark := mark_by_entries(key, index, f"({left}) - ({right[0]})", given):
                return mark
        raise


def equation_in(key: Key, line: Line, given: tuple[str, ...]) -> str:
    """Of ∇f(w) = 2Xᵀ(Xw − y) = 0, the sides that are worked out."""
    sides = [side.text for side in line.sides]
    for end in (0, -1):
        if len(sides) > 2 and not _is_worked_out(key, sides[end], given):
            del sides[end]
    if len(sides) > 2:
        worked = [side for side in sides if _is_worked_out(key, side, given) or not _is_value(side, given)]
        sides = worked if worked[1:] else sides
    return " = ".join(sides)


def _is_value(text: str, given: tuple[str, ...]) -> bool:
    try:
        return not read_expression(text, given).undeclared
    except DeriveError:
        return False


def _is_worked_out(key: Key, text: str, given: tuple[str, ...]) -> bool:
    try:
        formula = read_expression(text, given)
    except DeriveError as error:
        return not isinstance(error, Unreadable)
    return not (formula.undeclared or unevaluated(key, formula.expr) or forbidden_in(key, formula.expr))
