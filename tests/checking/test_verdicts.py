import pickle

import pytest
import sympy

from derive import check
from derive import expr as ex
from derive.algebra import Proof
from derive.checking import deciding, judge, mends

DATA = "X: n x d; y: n; w: d"
CHAIN = r"\|Xw - y\|^2 = (Xw - y)^T (Xw - y) = w^T X^T X w - y^T X w + y^T y = \|Xw\|^2 - y^T X w + \|y\|^2"


def test_no_givens_are_needed_and_the_shapes_are_listed():
    verdict = check("(AB)^T = B^T A^T")
    assert verdict
    assert (verdict.status, verdict.reading) == ("proved", "(A B)^T = B^T A^T")
    assert verdict.assumed == [r"A \in \mathbb{R}^{n \times m}", r"B \in \mathbb{R}^{m \times p}"]


def test_a_claim_without_a_proof_is_only_tested(monkeypatch):
    monkeypatch.setattr(deciding, "prove", lambda claim, givens: None)
    verdict = check("x^T y = y^T x", "x, y: n")
    assert verdict
    assert (verdict.status, verdict.method) == ("tested", None)
    assert f"{verdict.evidence.count} trials at n = 1…" in verdict.message


def test_a_proof_that_the_search_contradicts_is_no_verdict(monkeypatch):
    monkeypatch.setattr(deciding, "prove", lambda claim, givens: Proof("faith"))
    monkeypatch.setattr(deciding.Search, "glance", lambda *_, **__: None)
    verdict = check("A^T = A", "A: n x n")
    assert verdict.status == "undecided"
    assert "internal error" in verdict.message


def test_a_bug_costs_one_claim(monkeypatch):
    monkeypatch.setattr(deciding, "prove", lambda claim, givens: 1 / 0)
    verdict = check("A = A", "A: n x n")
    assert verdict.status == "undecided"
    assert "ZeroDivisionError" in verdict.message


def test_a_counterexample_is_small_and_its_sides_are_right():
    witness = check(r"\nabla_u(u^TAu) = 2Au", "A: n x n; u: n").counterexample
    A, u = sympy.Matrix(witness.values["A"]), sympy.Matrix(witness.values["u"])
    assert witness.sizes == {"n": 2}
    assert all(entry in range(-2, 3) for entry in [*A, *u])
    assert (witness.left, witness.right) == (list((A + A.T) * u), list(2 * A * u))
    assert witness.left != witness.right


def test_each_link_of_a_chain_is_judged_and_the_first_wrong_one_is_marked():
    verdict = check(CHAIN, DATA)
    assert [link.status for link in verdict.links] == ["proved", "refuted", "proved"]
    assert verdict.message.startswith("link 2 of 3")
    span = verdict.place.span
    assert CHAIN[span.start : span.stop] == "(Xw - y)^T (Xw - y) = w^T X^T X w - y^T X w + y^T y"


@pytest.mark.parametrize("claim", [CHAIN, r"0 \le \|w\|^2 = w^T w", r"w = 0 \implies Xw = 0 \implies X^T X w = 0"])
def test_the_reading_pastes_back(claim):
    first = check(claim, DATA)
    assert [link.claim for link in check(first.reading, DATA).links] == [link.claim for link in first.links]


def test_readings_that_differ_ask_for_brackets():
    assert "brackets" in check("1/2n = n/2").message
    assert check("1/2n = n/2").status == "unreadable"
    assert check("1/2n > 0", "n > 0").status == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "conditions"),
    [
        ("A^{-1} A = I", "A: n x n", [r"A \text{ invertible}"]),
        ("A^{-1} A = I", "A: n x n; A invertible", []),
        (r"\log(x^2) = 2 \log x", "", ["x^2 > 0", "x > 0"]),
        (r"\frac{x}{x} = \frac{2}{2}", "", [r"x \ne 0"]),
        (r"\sqrt{x}^2 = x", "", [r"x \ge 0"]),
        ("H = H^T", f"{DATA}; H := X (X^T X)^{{-1}} X^T", [r"X^T X \text{ invertible}"]),
        (r"(X^T X + \lambda I)^{-1} \succ 0", rf"{DATA}; \lambda > 0", []),
        (r"\frac{d}{dx} |x| = \operatorname{sign}(x)", "", [r"|x| \text{ is differentiable at } x"]),
    ],
)
def test_conditions_are_what_the_givens_leave_open(claim, given, conditions):
    verdict = check(claim, given)
    assert verdict
    assert verdict.conditions == conditions


@pytest.mark.parametrize(
    ("claim", "given", "description"),
    [
        (r"\nabla_u(u^TAu) = 2Au", "", "holds if A is symmetric"),
        ("(A + B)^2 = A^2 + 2AB + B^2", "A, B: n x n", "holds if A and B commute"),
        (r"X^T X \succ 0", DATA, "holds if X has full column rank"),
        (r"\|c w\| = c \|w\|", r"w: d; c \in \mathbb{R}", "holds if c ≥ 0"),
        (r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0", r"n \in \mathbb{N}", "holds if n ≥ 1"),
    ],
)
def test_a_missing_assumption_is_found(claim, given, description):
    mend = check(claim, given).mends[0]
    assert mend.description == description
    assert check(mend.claim, mend.given).status == mend.status == "proved"


@pytest.mark.parametrize(
    ("claim", "right"),
    [
        (r"\nabla_w \|Xw - y\|^2 = X^T (Xw - y)", "2 X^T (Xw - y)"),
        (r"\nabla_w \|Xw - y\|^2 = 2 X (Xw - y)", "2 X^T (Xw - y)"),
        (r"\nabla_w \|Xw - y\|^2 = 2 X^T (Xw + y)", "2 X^T (Xw - y)"),
    ],
)
def test_one_edit_mends_a_slip(claim, right):
    [mend] = [mend for mend in check(claim, DATA).mends if mend.kind != "assumption"]
    assert check(mend.claim, mend.given)
    assert check(f"{mend.claim.partition('=')[2]} = {right}", DATA)


@pytest.mark.parametrize(
    ("claim", "edits"),
    [
        (r"\nabla_A x^T A y = y x^T", [r"holds with (y x^T)^T in place of y x^T"]),
        (r"\det(2 A) = 2 \det A", ["holds with 2^n in place of 2"]),
        (r"\mathbb{E}[z^T A z] = x^T A x", []),
    ],
)
def test_an_edit_mends_the_answer_and_not_the_question(claim, edits):
    mends = check(claim, ["A: n x n", "x, y: n", r"z \sim N(x, I)"]).mends
    assert [mend.description for mend in mends if mend.kind != "assumption"] == edits


def test_a_chain_with_two_slips_has_its_first_mended():
    [mend] = check("(a + b)^2 = a^2 + ab + b^2 = a (a + b) - b^2 + 1").mends
    assert mend.description == "link 1 holds with 2ab in place of ab"


def test_a_strict_bound_is_weakened_and_not_negated():
    assert [mend.kind for mend in check("|a| < |a| + |b|", "a > 0").mends][-1] == "relation"


def test_no_mend_is_made_up():
    assert check(r"\det(A + B) = \operatorname{tr}(A B) + 7", "A, B: n x n").mends == []


def test_mends_wait_until_they_are_read(monkeypatch):
    reads = []
    monkeypatch.setattr(mends, "read_claim", lambda *args, real=mends.read_claim: reads.append(args) or real(*args))
    verdict = check("A^T = A", "A: n x n")
    verdict.to_json()
    assert not reads
    assert verdict.mends
    assert reads


def test_a_tree_is_judged_as_its_text_is():
    A = ex.symbol("A", ex.size("n"), ex.size("n"))
    givens = ex.Givens((A,))
    assert judge(ex.Relation("=", ex.Trace(A.T), ex.Trace(A)), givens).status == "proved"
    assert "fails at" in str(judge(ex.Relation("=", A.T, A), givens))


def test_a_sympy_equation_is_a_claim():
    x = sympy.Symbol("x")
    assert check(sympy.Eq((x + 1) ** 2, x**2 + 2 * x + 1)).status == "proved"
    assert check(sympy.Eq((x + 1) ** 2, x**2 + 1)).status == "refuted"


def test_a_verdict_crosses_processes():
    verdict = check(CHAIN, DATA)
    assert pickle.loads(pickle.dumps(verdict)).to_json() == verdict.to_json()


def test_a_notebook_gets_mathematics():
    shown = check("A^T = A", "A: n x n")._repr_markdown_()
    assert "$$A^T = A$$" in shown
    assert r"A = \begin{pmatrix}" in shown
    assert "Mend: holds if A is symmetric." in shown


def test_the_givens_that_conflict_are_named():
    verdict = check("a b = b a", [r"a > 0", "b > 1", "a < 0"])
    assert verdict.status == "undecided"
    assert verdict.message.endswith("nothing was found with a > 0 and a < 0")


def test_assumptions_that_leave_the_counterexample_standing_do_not_use_up_the_search():
    verdict = check("X^+ X = I", ["X: n x d", "y, z: n", r"\lambda > 0"])
    assert verdict.mends[0].description == "holds if X has full column rank"


@pytest.mark.parametrize(
    ("claim", "status"), [("(X X^T)^{-1} X X^T = I", "undecided"), ("(X^T X)^{-1} X^T X = I", "proved")]
)
def test_an_inverse_that_is_too_large_to_sample_must_have_room_to_exist(claim, status):
    assert check(claim, "X: 60000 x 784").status == status


def test_a_size_is_positive_in_a_link_that_uses_it_only_as_a_number():
    assert check(r"\mathbf{1}^T y - \mathbf{1}^T y + |n| = |n| = n", "y: n")


def test_a_verdict_goes_to_another_process_with_its_smallest_counterexample():
    verdict = check("AB = BA", "A, B: n x n")
    sent = pickle.loads(pickle.dumps(verdict))
    assert sent.counterexample == verdict.counterexample != verdict.links[0].evidence
    assert sent.counterexample.sizes == {"n": 2}
