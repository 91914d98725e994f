from collections import Counter
from random import Random

import pytest

from derive import expr as ex
from derive.algebra import Proof
from tests.soundness import cases

SLICE = 12


def faults_of(kind, count=SLICE):
    tally = Counter()
    return (fault for number in range(count) for fault in kind(Random(number), tally)), tally


@pytest.mark.parametrize("kind", dict.fromkeys(cases.KINDS))
def test_the_parts_agree(kind):
    faults, tally = faults_of(kind)
    assert list(faults) == []
    assert tally.total() >= SLICE // 3


@pytest.mark.parametrize(
    ("kind", "part", "broken"),
    [
        (cases.mutated, "prove", lambda claim, givens: Proof("faith")),
        (cases.nearly_known, "prove", lambda claim, givens: Proof("faith")),
        (cases.moved, "prove", lambda claim, givens: Proof("faith")),
        (cases.ordered, "prove", lambda claim, givens: Proof("faith")),
        (cases.rewritten, "true_forms", cases.slips),
        (cases.printed, "latex", lambda *args: ex.latex(*args).replace(" - ", " + ")),
        (cases.differentiated, "without_derivatives", lambda tree, rule=cases.without_derivatives: 2 * rule(tree)),
        (cases.compiled, "compile_function", lambda tree, givens, real=cases.compile_function: real(-tree, givens)),
    ],
)
def test_a_broken_part_is_noticed(monkeypatch, kind, part, broken):
    monkeypatch.setattr(cases, part, broken)
    faults, _ = faults_of(kind)
    assert next(faults, None)
