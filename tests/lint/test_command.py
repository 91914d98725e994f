"""`derive lint`: formats, exit statuses, folders and settings."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from derive.cli import main
from derive.lint.documents.files import SUFFIXES

RIGHT, WRONG = "$$(AB)^T = B^T A^T$$", "$$(A + B)^T = A^T - B^T$$"
ROOT = Path(__file__).parents[2]


def run(*arguments):
    return CliRunner().invoke(main, ["lint", *map(str, arguments)], catch_exceptions=False)


def test_the_summary_counts_all_three(write):
    result = run(write("a.md", f"Let $c = 2$. {RIGHT}"))
    assert (result.exit_code, result.stdout) == (
        0,
        "2 links in 1 file: 1 verified, 0 alarms, 1 skipped (-v says why)\n",
    )


def test_an_alarm_shows_place_text_counterexample_and_mend(write):
    result = run(write("a.md", f"Text\n{WRONG}"))
    assert result.exit_code == 1
    assert re.match(r"a.md:2: refuted: .*\n  in +\(A \+ B\)\^T = A\^T - B\^T\n  fails at .*\n  mend ", result.stdout)


def test_json_has_a_line_for_each_link(write):
    result = run(write("a.md", f"{RIGHT}\n{WRONG}\n$c = 2$"), "--format", "json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["path"], row["line"], row["status"]) for row in rows] == [
        ("a.md", 1, "proved"),
        ("a.md", 2, "refuted"),
        ("a.md", 3, "skipped"),
    ]
    assert all(row["claim"] and row["message"] for row in rows)


def test_github_annotations_are_escaped(write):
    first, _ = run(write("a,b.md", WRONG), "--format", "github").stdout.splitlines()
    assert first.startswith("::error file=a%2Cb.md,line=1,title=derive%3A refuted::the two sides differ")
    assert first.endswith("%0A(A + B)^T = A^T - B^T")


def test_a_folder_is_read_once_and_in_order(write):
    for name in ("d.qmd", "b.Rmd", "a.md", "part.tex", ".hidden/e.md", "_build/f.md", "g.txt"):
        write(f"notes/{name}", WRONG)
    write("notes/main.tex", r"\input{part}")
    output = run("notes", "notes/a.md").stdout
    assert re.findall(r"notes.(\S+):1: refuted", output) == ["a.md", "b.Rmd", "d.qmd", "part.tex"]


def test_a_bad_file_does_not_end_the_run(write):
    result = run(write("a.ipynb", "{"), write("b.md", WRONG))
    assert result.exit_code == 2
    assert "a.ipynb:1" in result.stderr
    assert "b.md:1: refuted" in result.stdout


@pytest.mark.parametrize(
    ("comment", "message"), [("derive: given A \\in", "in this given"), ("derive: skip", "either 'derive: given")]
)
def test_a_bad_comment_is_reported(write, comment, message):
    assert re.match(f"derive: a.md:1: .*{message}", run(write("a.md", f"<!-- {comment} -->\n{RIGHT}")).stderr)


def test_settings(write, monkeypatch):
    write("pyproject.toml", "[tool.derive.lint]\nmacros = ['m.sty']\ngiven = ['A symmetric']\nexclude = ['notes/old']")
    write("m.sty", r"\def\flip{^T}")
    write("notes/a.md", r"$$(AB)\flip = B\flip A$$")
    write("notes/old/b.md", WRONG)
    monkeypatch.chdir("notes")
    assert run(".").stdout == "1 link in 1 file: 1 verified, 0 alarms, 0 skipped\n"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("macro = []", ':2: unknown key "macro"'),
        ("given = [true]", ':2: "given" must'),
        ("given = [", "pyproject"),
    ],
)
def test_bad_settings(write, table, message):
    write("pyproject.toml", f"[tool.derive.lint]\n{table}")
    result = run(write("a.md", RIGHT))
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_pre_commit_hook_takes_each_kind_of_document():
    pattern = re.search(r"files: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert all(re.search(pattern, f"notes/a{suffix}") for suffix in (*SUFFIXES, ".Rmd"))
    assert not re.search(pattern, "a.py")
