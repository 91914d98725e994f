import csv
import io
from html.parser import HTMLParser

import pytest

from derive.homework import load_assignment
from tests.homework.helpers import GRADIENT, HALF, NEGATED, RIDGE, SMALL, grade, written


@pytest.fixture
def run(tmp_path):
    assignment = written(tmp_path / "hw.toml", SMALL.read_text("utf-8"))

    def run(rows, *options):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        return grade(assignment, written(tmp_path / "a.csv", text.getvalue()), "--out", tmp_path / "out", *options)

    return run


def table(folder, name="gradebook.csv"):
    with (folder / "out" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def totals(folder):
    return {row[0]: row[4] for row in table(folder)[1:]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(value for name, value in attributes if name == "href" and value[0] != "#")}

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("column", "earlier", "later"),
    [
        ("Attempt", "9", "10"),
        ("Time", "45306.41", "45311.4"),
        ("Submitted", "2024-01-15 10:00:00 UTC", "2024-02-01 09:00:00 UTC"),
        ("Completed", "30 January 2024 11:00 AM", "2 February 2024 1:00 PM"),
        ("Timestamp", "2024/10/27 1:30:00 AM GMT+2", "2024/10/27 2:10:00 AM GMT+1"),
        ("Timestamp", "30/01/2024 10:00", "01/02/2024 09:00"),
        ("Timestamp", "01/02/2024 9:00", "01/02/2024 10:00"),
    ],
)
def test_the_latest_attempt_counts_in_any_row_order(run, tmp_path, column, earlier, later):
    rows = [["ada", earlier, GRADIENT, RIDGE], ["ada", later, HALF, ""]]
    for ordered in (rows, rows[::-1]):
        assert "The one that counts is the latest" in run([["Student", column, "q1", "q2"], *ordered]).stdout
        assert totals(tmp_path) == {"ada": "1"}
    assert [row[4] for row in table(tmp_path, "marks.csv")[1:]] == ["yes", "yes", "no", "no"]
    run([["Student", column, "q1", "q2"], *rows], "--attempt", "first")
    assert totals(tmp_path) == {"ada": "5"}


@pytest.mark.parametrize("times", [("", ""), ("01/02/2024", "02/01/2024"), ("soon", "later")])
def test_attempts_in_no_clear_order_stop_the_run(run, tmp_path, times):
    rows = [["Student", "Time", "q1", "q2"], ["ada", times[0], GRADIENT], ["ada", times[1], HALF]]
    result = run(rows)
    assert (result.exit_code, "lines 2 and 3" in result.stderr, (tmp_path / "out").exists()) == (2, True, False)
    for policy, total in (("best", "2"), ("last-row", "1")):
        run(rows, "--attempt", policy)
        assert totals(tmp_path) == {"ada": total}


def test_the_outputs_do_not_depend_on_row_order(run, tmp_path):
    rows = [[f"s{n}", answer, RIDGE] for n, answer in enumerate([GRADIENT, HALF, "X'*X*w - X'*y", "idk", NEGATED, ""])]
    outputs = []
    for ordered in (rows, rows[::-1]):
        run([["Student", "q1", "q2"], *ordered])
        outputs.append([(tmp_path / "out" / name).read_bytes() for name in ("gradebook.csv", "report.html")])
    assert outputs[0] == outputs[1]


def test_canvas_gets_its_own_layout_and_namesakes_stay_apart(run, tmp_path):
    header = ["name", "id", "sis_id", "section", "attempt", "1: a", "2", "2: b", "3", "score"]
    run([header, ["Li", "8", "S8", "A", "1", GRADIENT, "0", "", "0", "0"], ["Li", "9", "S9", "B", "1", "idk"]])
    assert table(tmp_path) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 1"],
        ["Points Possible", "", "", "", "", "5"],
        ["Li", "8", "S8", "", "A", "2"],
        ["Li", "9", "S9", "", "B", ""],
    ]


def test_students_text_stays_text(run, tmp_path):
    texts = ["<script>alert(1)</script>", "=1+1", "@SUM(A1)", r"\href{javascript:alert(1)}{x}", "../../up", "\x1b[2J!"]
    result = run([["Student", "q1", "q2"], *([text, text, f"{text} = {RIDGE}"] for text in texts)])
    assert "\x1b" not in result.stdout
    cells = [cell for name in ("gradebook.csv", "marks.csv") for row in table(tmp_path, name) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    pages = list(tmp_path.rglob("*.html"))
    assert {page.parent.name for page in pages} == {"out", "feedback"}
    assert len(pages) == len(texts) + 1
    assert not any(tag.startswith(("script", "javascript")) for page in pages for tag in Page(page).tags)
    assert texts[0] in Page(tmp_path / "out" / "report.html").texts


def test_a_student_sees_no_key(run, tmp_path):
    run([["Student", "q1", "q2"], ["ada", "w", "w"]])
    assert load_assignment(SMALL).question("q2").answer.endswith("^{-1} X^T y")
    assert "−1" in "".join(Page(tmp_path / "out" / "report.html").texts)
    assert "−1" not in "".join(Page(tmp_path / "out" / "feedback" / "ada.html").texts)


class TestOverrides:
    rows = (["Student", "q1", "q2"], ["ada", HALF], ["ben", "X'*X*w - X'*y"], ["cy", HALF], ["di", 'it\'s\n"hard"'])
    group = f"[[override]]\nquestion = 'q1'\nanswer = '{HALF}'\npoints = 2\n"

    def test_they_survive_every_run(self, run, tmp_path):
        text = self.group + "[[override]]\nquestion = 'q1'\nstudent = 'Cy'\npoints = 0.5\n"
        path = written(tmp_path / "hw.overrides.toml", text)
        for _ in range(2):
            run(self.rows)
            assert totals(tmp_path) == {"ada": "2", "ben": "2", "cy": "0.5", "di": ""}
        assert path.read_text() == text

    def test_those_in_the_report_can_be_pasted(self, run, tmp_path):
        run(self.rows)
        snippets = [text for text in Page(tmp_path / "out" / "report.html").texts if text.startswith("[[override]]")]
        written(tmp_path / "hw.overrides.toml", "\n".join(snippets))
        assert run(self.rows).stderr == ""
        assert totals(tmp_path)["di"] == "0"

    @pytest.mark.parametrize(
        ("rest", "status", "message"),
        [
            ("student = 'ada'\npoints = 9", 2, ':8: "points" must be a number from 0 to 2'),
            ("student = 'ada'\npoints = 1\nnote = 'x'", 2, ':9: unknown key "note"'),
            ("points = 1", 2, ":5: give either"),
            ("answer = 'X^T X w - X^T y'\npoints = 1", 2, ":5: this conflicts with"),
            ("student = 'nobody'\npoints = 1", 0, ":5: there is no such student"),
            (f"answer = '{GRADIENT}'\npoints = 1", 0, ":5: this answer is correct, so every correct answer loses"),
            ("answer = 'w'\npoints = 1", 0, ":5: nobody gave this answer"),
        ],
    )
    def test_faults_are_reported_by_line(self, run, tmp_path, rest, status, message):
        written(tmp_path / "hw.overrides.toml", f"{self.group}[[override]]\nquestion = 'q1'\n{rest}")
        result = run(self.rows)
        assert result.exit_code == status
        assert f"hw.overrides.toml{message}" in result.stderr


def test_a_question_with_no_column_waits_for_review_until_it_is_overridden(run, tmp_path):
    rows = [["name", "q1", "q2 points"], ["a", GRADIENT, RIDGE]]
    assert "No column holds q2" in run(rows).stdout
    assert totals(tmp_path) == {"a": ""}
    written(tmp_path / "hw.overrides.toml", "[[override]]\nquestion = 'q2'\nanswer = ''\npoints = 0")
    run(rows)
    assert totals(tmp_path) == {"a": "2"}


def test_swapped_columns_and_a_row_of_totals_are_pointed_out(run):
    rows = [[name, f"{name}@example.edu", RIDGE, GRADIENT] for name in ("ada", "ben", "cy")]
    summary = run([["Name", "Email", "q1", "q2"], *rows, ["Total"]]).stdout
    assert "Nobody has q1, q2 right" in summary
    assert '"Email" is empty on these lines, which may be no students: 5.' in summary


@pytest.mark.parametrize(("answer", "status"), [("-2X^T(y - Xw)", 0), (NEGATED, 1), ("???", 3)])
def test_one_answer_sets_the_exit_status(answer, status):
    assert grade(SMALL, "--question", "q1", "--answer", answer).exit_code == status
