"""The answers, without a server."""

import pytest
from bs4 import BeautifulSoup

from derive import check
from derive.homework import Assignment, Question
from derive.web import views
from derive.web.views.examples import CLAIMS, OBJECTIVES
from derive.web.views.fields import Fields
from derive.web.views.rendering import formula

ASSIGNMENT = Assignment("", (Question("a", "2x", given=("x: n",)), Question("faulty", "8642 x x", given=("x: n",))))


def answer(name, **fields):
    return BeautifulSoup(views.answer(views.answers(ASSIGNMENT)[name], Fields(fields)), "html.parser")


def words(soup):
    return soup.select_one(".headline span:not(.mark)").text


def test_each_example_shows_what_its_title_promises():
    statuses = {example.title: answer("verdict", **example.fields).strong.text for example in CLAIMS}
    wrong = {"A slip in a chain": "Refuted", "A missing assumption": "Refuted", "Shapes that do not fit": "Ill-formed"}
    assert statuses == dict.fromkeys(statuses, "Proved") | wrong
    assert all(answer("mends", **example.fields).a for example in CLAIMS if example.title in wrong)


@pytest.mark.parametrize("example", OBJECTIVES, ids=lambda example: example.title)
def test_each_objective_is_verified_and_has_code(example):
    soup = answer("derivation", **example.fields)
    assert not soup.select(".headline")
    assert [button.text for button in soup.select("button")] == ["Copy LaTeX", "Copy Markdown", "Copy NumPy"]
    assert answer("objective", **example.fields).math


@pytest.mark.parametrize(
    "claim",
    [
        "",
        "x =",
        "a_b_c = 2 a_b_c",
        "x = \ud800",
        "x = \0",
        r"x_{\text{<b>}} = 1",
        r"\text{<i>} = 1",
        "(" * 5000 + "x",
        "x" * 60_000,
        " + ".join(f"x_{{{n}}}" for n in range(100)) + " = 0",
        "(A A^T)^{-1} A = A (A^T A)^{-1}",
    ],
    ids=lambda claim: ascii(claim[:20]),
)
def test_the_page_gives_the_librarys_verdict_in_its_words(claim):
    soup, verdict = answer("verdict", claim=claim), check(claim)
    assert soup.strong.text.lower() == verdict.status
    assert words(soup) == verdict.summary.encode(errors="replace").decode()
    assert not soup.select("b, i")


@pytest.mark.parametrize("text", ["a_b_c < 1", "x < " * 3000], ids=["bad", "long"])
def test_what_cannot_be_typeset_is_shown_as_text(text):
    assert formula(text).startswith(f"<code>{text[:8].replace('<', '&lt;')}")


def test_a_fault_in_a_given_is_underlined_there():
    soup = answer("verdict", claim="x = x", given="x: n\r\n\r\n y > \\foo \r\n")
    assert (soup.pre.text, soup.mark.text) == (r"y > \foo", r"\foo")


def test_a_long_formula_is_broken_to_fit_the_screen():
    claim = "(a + b)^3 = a^3 + 3 a^2 b + 3 a b^2 + b^3"
    narrow, wide = (len(answer("verdict", claim=claim, room=room).select(".formula math")) for room in ("130", "500"))
    assert narrow > wide == 1


def test_several_variables_are_separated_by_commas():
    soup = answer("derivation", task="gradient", objective="a^2 b", wrt="a, b")
    assert "def gradient_b" in soup.select_one("[data-source=NumPy]").text


@pytest.mark.parametrize(
    ("name", "fields", "cause"),
    [
        ("derivation", {"task": "gradient", "objective": "x^2"}, "name the variable"),
        ("derivation", {"task": "integral", "objective": "x", "wrt": "x"}, "one of gradient"),
        ("derivation", {"task": "catalogue", "entry": "os"}, "no derivation called 'os'"),
        ("derivation", {"task": "catalogue", "entry": "feature-count", "d": "-1"}, "whole number"),
        ("derivation", {"task": "catalogue", "entry": "polynomial-kernel", "d": "1000", "M": "1000"}, "features"),
        ("mark", {"question": "b", "answer": "x"}, "no question 'b'"),
    ],
)
def test_unusable_fields_are_explained(name, fields, cause):
    assert cause in words(answer(name, **fields))


def test_an_answer_that_cannot_be_marked_promises_no_teacher():
    assert words(answer("mark", question="a", answer="2 z")) == "z is not a symbol of this question."


def test_a_faulty_key_is_not_quoted():
    soup = answer("mark", question="faulty", answer="x")
    assert "tell the teacher" in soup.text
    assert "8642" not in soup.text


def test_a_long_list_is_complete_but_only_its_beginning_is_typeset():
    links = answer("verdict", claim=" = ".join(["x"] * 104)).select(".links li")
    assert [bool(link.math) for link in links] == [True] * 100 + [False] * 3
    assert links[-1].code.text == "x = x"
