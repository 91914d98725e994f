"""Each rewrite is checked twice: as a claim about trees, and by running its code against exact arithmetic."""

import random
import re
import sys

import numpy as np
import pytest

from derive.checking import judge
from derive.codegen import compile_function, module_source
from derive.codegen.passes import lowered
from derive.codegen.trees.kernel import ROUTINES, Kernel, kernel
from derive.expr import Relation, rewrite, walk
from derive.reading import read_expression
from derive.testing.cases import RECIPES, Cases
from derive.testing.parameters import subject_of
from derive.testing.references import ExactFormula
from derive.testing.trials import Judge, run
from tests.codegen.formulas import ALL, DATA
from tests.codegen.random_formulas import random_formula

each_formula = pytest.mark.parametrize(("text", "given"), ALL, ids=[text for text, _ in ALL])


@each_formula
def test_lowering_keeps_the_value(text, given):
    read = read_expression(text, given)
    assert judge(Relation("=", lowered(read.expr, read.givens), read.expr), read.givens)


def test_a_wrong_lowering_would_be_refuted():
    read = read_expression(r"(X^T X + \lambda I)^{-1} X^T y", DATA)

    def with_double_penalty(node):
        is_gram = isinstance(node, Kernel) and node.name == "gram"
        return kernel("gram", node.arguments[0], 2 * node.arguments[1], node.arguments[2]) if is_gram else node

    wrong = rewrite(lowered(read.expr, read.givens), with_double_penalty)
    assert judge(Relation("=", wrong, read.expr), read.givens).status == "refuted"


def test_the_formulas_reach_every_routine():
    reads = [read_expression(text, given) for text, given in ALL]
    trees = [lowered(read.expr, read.givens, brief=brief) for read in reads for brief in (False, True)]
    assert {node.name for node in walk(*trees) if isinstance(node, Kernel)} == set(ROUTINES)


def judgements(expr, givens):
    """Of the function and of the pasted module, at sizes that are 1, square, tall and wide."""
    cases, draws = Cases(givens, expr), random.Random(0)
    reference = ExactFormula(expr, givens, cases.meter)
    shapes = [(1, 1, 1), (3, 3, 3), (6, 2, 3), (2, 6, 4)]
    instances = [cases.draw(dict(zip(cases.letters, sizes, strict=False)), RECIPES[0], draws) for sizes in shapes]
    module, judge = {}, Judge(reference, np.finfo(float).eps)
    exec(source := module_source({"pasted": expr}, givens), module)
    assert set(re.findall(r"^(?:from|import) (\w+)", source, re.M)) <= {"numpy", "scipy", *sys.stdlib_module_names}
    subjects = [subject_of(f, [expr], givens, [], {}) for f in (compile_function(expr, givens), module["pasted"])]
    return {judge.judge(t) for subject in subjects for t in run(subject, reference, filter(None, instances), givens)}


@each_formula
def test_the_code_agrees_with_exact_arithmetic(text, given):
    read = read_expression(text, given)
    assert judgements(read.expr, read.givens) - {"excused"} == {"right"}


@pytest.mark.parametrize("seed", range(80))
def test_the_code_of_a_random_formula_agrees_with_exact_arithmetic(seed):
    assert "wrong" not in judgements(*random_formula(seed))
