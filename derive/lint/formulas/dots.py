"""Matrices and lists that are written with dots: what they show of a shape."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.lint.documents.tex import Token, argument, joined, tokens_of
from derive.lint.formulas.names import is_same, mentions
from derive.lint.formulas.sides import stand_in

DOTS = re.compile(r"\\[lcvd]?dots[bc]?|\.\.\.|…")
_ENTRY = re.compile(r"\{?(\\?[a-zA-Z]+)\}?_\{(\w),? ?(\w)\}")
_FIRST, _LAST = re.compile(r".*_\{?1\}?"), re.compile(r".*_\{?([A-Za-z])\}?")
_TRANSPOSE = re.compile(r"\^(?:[Tt]|\\top|\\intercal|\\mathrm\{T\}|\{[^{}]*(?:\{T\})?[^{}]*\})|'")
_NUMBER_OR_COMPONENT = re.compile(r"-?\d+|[a-z]_\{?\w\}?")
_INDICES = re.compile(r"_(?:\w|\{[\w, ]+\})|\^\{\(\w\)\}")
_OUTER_BRACKETS = re.compile(r"^(?:\\left)?[(\[]|(?:\\right)?[)\]][^)\]]*$")


class Grid(NamedTuple):
    rows: list[list[str]]
    first: int
    stop: int
    """The places of its tokens."""


def _grids(tokens: Sequence[Token]) -> Iterator[Grid]:
    first = None
    for place, token in enumerate(tokens):
        if token.environment.endswith(("matrix", "array")) and token.text.startswith(r"\begin"):
            first = place
        elif token.environment and first is not None:
            start = argument(tokens, first + 1)[1] if token.environment == "array" else first + 1
            rows = [[cell.strip() for cell in row.split("&")] for row in joined(tokens[start:place]).split("\\\\")]
            yield Grid([row for row in rows if any(row)], first, place + 1)
            first = None


def _is_gap(cells: Sequence[str]) -> bool:
    return all(not cell or DOTS.fullmatch(cell) for cell in cells)


def _is_scalar(cell: str) -> bool:
    return bool(_is_gap([cell]) or _ENTRY.fullmatch(cell) or _NUMBER_OR_COMPONENT.fullmatch(cell))


class Outline(NamedTuple):
    """A matrix that is written out, for messages. Its size along dots is "…"."""

    words: str
    rows: str
    cols: str


def with_stand_ins(text: str) -> tuple[str, dict[str, Outline]]:
    """Each matrix of numbers replaced by a product of its shape, with the size left open along any dots.

    The second result says what each such product stands for.
    """
    tokens = tokens_of(text)
    outlines: dict[str, Outline] = {}
    for rows, first, stop in reversed(list(_grids(tokens))):
        cells = [cell for row in rows for cell in row]
        if len({len(row) for row in rows}) != 1 or not all(map(_is_scalar, cells)):
            continue
        sizes = ["…" if any(map(_is_gap, lines)) else str(len(lines)) for lines in (rows, [*zip(*rows, strict=True)])]
        height, width = (
            rf"\mathbf{{u}}^{{{stand_in(f'{first},{axis}')}}}" if size == "…" else rf"\mathbf{{1}}_{{{size}}}"
            for axis, size in enumerate(sizes)
        )
        product = f"({height} ({width})^T)"
        outlines[product] = Outline("the matrix with dots" if "…" in sizes else "the matrix written out", *sizes)
        text = text[: tokens[first].start] + product + text[tokens[stop - 1].end :]
    return text, outlines


def dots_as_sums(text: str) -> str:
    """Each matrix with dots both ways, whose entries follow their indices from 1, as a sum over those indices."""
    tokens = tokens_of(text)
    for rows, first, stop in reversed(list(_grids(tokens))):
        if written := _as_sum(rows, text):
            text = f"{text[: tokens[first].start]}({written}){text[tokens[stop - 1].end :]}"
    return text


def _as_sum(rows: Sequence[Sequence[str]], text: str) -> str | None:
    free = [letter for letter in "ijlrs" if not re.search(rf"(?<![\\A-Za-z]){letter}(?![A-Za-z])", text)]
    if len(free) < 2 or len(rows) < 3 or any(len(row) != len(rows[0]) or len(row) < 3 for row in rows):
        return None
    last = rows[-1][-1]
    m, n = (_count_in(last, corner) for corner in (rows[0][-1], rows[-1][0]))
    if not (m and n and _is_gap(rows[-2]) and _is_gap([row[-2] for row in rows])):
        return None

    def entry(row: object, col: object) -> str:
        return _indexed(_indexed(last, m, str(row)), n, str(col))

    for row, cells in zip([*range(1, len(rows)), m], rows, strict=True):
        for col, cell in zip([*range(1, len(cells)), n], cells, strict=True):
            if not _is_gap([cell]) and not is_same(entry(row, col), cell):
                return None
    i, j, *_ = free
    return rf"\sum_{{{j}=1}}^{n} (\sum_{{{i}=1}}^{m} (I_{m} e_{i}) ({entry(i, j)})) (I_{n} e_{j})^T"


def _count_in(last: str, corner: str) -> str:
    """The letter of the last entry that is 1 in another corner."""
    return next((end for end in re.findall("[A-Za-z]", last) if is_same(_indexed(last, end, "1"), corner)), "")


def _indexed(cell: str, letter: str, index: str) -> str:
    """The cell with another index in place of this letter, in its subscripts."""
    return _INDICES.sub(lambda found: found[0].replace(letter, index), cell)


class Layout(NamedTuple):
    """What a listing of entries says about the matrix or vector that it is equal to."""

    sizes: str = ""
    column: str = ""
    """The name of its columns, if those are what is listed."""


def layout_of(text: str) -> Layout:
    grids = list(_grids(tokens_of(text)))
    if len(grids) == 1:
        rows = grids[0].rows
    else:
        inside = _OUTER_BRACKETS.sub("", text)
        rows = [[cell.strip() for cell in DOTS.sub(r",\\dots,", inside).split(",") if cell.strip()]]
    if not rows or not rows[0] or not DOTS.search(text):
        return Layout()
    first, last = rows[0][0], rows[-1][-1]
    corners = _ENTRY.fullmatch(first), _ENTRY.fullmatch(last)
    if corners[0] and corners[1] and corners[0].groups()[1:] == ("1", "1") and corners[1][2].isalpha():
        return Layout(rf"{corners[1][2]} \times {corners[1][3]}") if len(rows) > 1 else Layout()
    end = _LAST.fullmatch(last)
    if not _FIRST.fullmatch(first) or not end or len(named := mentions(last)) != 1 or _TRANSPOSE.search(last):
        return Layout()
    if named[0].is_bold or named[0].is_capital:
        return Layout(column=named[0].spelling.rpartition("_")[0]) if len(rows) == 1 else Layout()
    return Layout(end[1]) if len(rows) > 1 or _TRANSPOSE.search(text[-12:]) or not grids else Layout()


def shown_shapes(text: str) -> list[str]:
    """Declarations for a letter whose entries are written out, as w₁₁ … w₃₃, and that is also used whole or by rows."""
    numbers: dict[str, list[str]] = {}
    whole = set()
    for mention in mentions(text):
        base, _, subscript = mention.key.partition("_")
        if re.fullmatch(r"[1-9]{1,2}", subscript) and not mention.is_bold:
            numbers.setdefault(base, []).append(subscript)
        elif (not subscript and mention.is_bold) or ":" in subscript:
            whole.add(base)
    return [
        base + r" \in \mathbb{R}^{" + r" \times ".join(map(max, zip(*found, strict=True))) + "}"
        for base, found in numbers.items()
        if base in whole and "matrix" in text.replace("array", "matrix") and len(set(map(len, found))) == 1
    ]
