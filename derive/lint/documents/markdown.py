"""Markdown, with MyST, Quarto and R Markdown.

The block parser says which lines are code. Mathematics is then found in what is left, and not block by block, because
a row of a formula may look like a list item, a heading's underline or the end of a paragraph.
"""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from derive.lint.documents.macros import Macros
from derive.lint.documents.passages import DISPLAYS, Break, Comment, Formula, Passage, Problem, Prose, Source
from derive.lint.documents.tex import tokens_of

_LONGEST = 50_000
"""Characters in a formula. It also bounds the search for a closing delimiter that is missing."""
_LINES = rf"(?:[^\n]|\n(?![ \t]*\n)){{1,{_LONGEST}}}?"
_DISPLAY = rf"""
    \$\$(?P<dollars>.+?)\$\$
  | \\\\?\[(?P<brackets>(?=\s|[^\]\n]*[=^_]|[^\]\n]*\\[A-Za-z]){_LINES})(?<!\\\\)\\\\?\](?!\()
  | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(DISPLAYS)})\*?)\}}.{{1,{_LONGEST}}}?\\end\{{(?P=name)\}})
"""
# As in Pandoc, a closing dollar has no digit after it, and no space before it unless the formula plainly is one.
_INLINE = r"""
    \$`(?P<quoted>[^`]+)`\$
  | \$(?P<dollar>(?:\\.|[^$\\`]){1,2000})(?<!\s)\$(?!\d)
  | \$(?P<spaced>(?!\d[\d.,]*[kKmM]?[.,;]?\s+[A-Za-z(])(?:\\.|[^$\\`]){1,2000})\$(?![\d])
  | \\\\?\((?P<parentheses>.{1,2000}?)\\\\?\)
  | \{math\}`(?P<role>[^`]+)`
"""
_MATHEMATICS = re.compile(f"{_DISPLAY}|{_INLINE}", re.VERBOSE | re.DOTALL)
_DISPLAYED = ("dollars", "brackets", "environment")
_PARAGRAPH = re.compile(
    rf"(?:`[^`\n]+`|\\\$|<!--.{{0,{_LONGEST}}}?-->|{_DISPLAY}|[^\n]|\n(?![ \t]*\n))++", re.VERBOSE | re.DOTALL
)
_DEFINITION = re.compile(r"\s*\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b")
_PROSE_FENCE = re.compile(
    r"\{(?:admonition|note|tip|hint|important|warning|caution|attention|seealso|margin|sidebar|dropdown|toggle|topic"
    r"|prf:\w+|exercise|solution|proof|theorem|lemma|corollary|proposition|definition|example|remark|block2?)\b"
)
_MATH_FENCE = re.compile(r"math$|\{math\}|\{=(?:la)?tex\}")
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>)+")
_OPTION = re.compile(r"\s*:[\w-]+:")
_PLAINLY_MATHEMATICS = re.compile(r"[\\^_=<>]|^\s*\w\s*$")


def passages_of_markdown(source: Source, macros: Macros) -> Iterator[Passage]:
    lines = source.text.split("\n")
    headings: set[int] = set()
    _blank_out_code(lines, 0, len(lines), headings, depth=0)
    text = "\n".join(lines)
    starts = sorted((source.line_starts[line] for line in headings), reverse=True)
    for paragraph in _PARAGRAPH.finditer(text):
        is_heading = bool(starts) and starts[-1] < paragraph.end()
        while starts and starts[-1] < paragraph.end():
            starts.pop()
        yield Break(is_heading)
        if _DEFINITION.match(paragraph[0]):
            macros.learn(tokens_of(paragraph[0]))
        else:
            yield from _inline(source, text, paragraph, macros)


def _blank_out_code(lines: list[str], first: int, stop: int, headings: set[int], depth: int) -> None:
    """Put spaces for all that is neither prose nor mathematics, so that every offset stays as it is."""
    for token in _block_parser().parse("\n".join(lines[first:stop])):
        if token.map is None:
            continue
        start, end = first + token.map[0], min(first + token.map[1], stop)
        if token.type == "blockquote_open":
            lines[start:end] = [_QUOTE_MARKS.sub(lambda found: _blank(found[0]), line) for line in lines[start:end]]
        elif token.type == "heading_open" and not any("$$" in line or "\\" in line for line in lines[start + 1 : end]):
            headings.add(start)
        elif token.type == "fence" and _MATH_FENCE.match(token.info.strip()):
            _as_dollars(lines, start, end, is_raw="=" in token.info)
        elif token.type == "fence" and _PROSE_FENCE.match(token.info.strip()) and depth < 10:
            lines[start], lines[end - 1] = _blank(lines[start]), _blank(lines[end - 1])
            _blank_out_code(lines, start + 1, end - 1, headings, depth + 1)
        elif token.type in ("fence", "code_block", "front_matter") or _is_html_code(token.type, token.content):
            lines[start:end] = map(_blank, lines[start:end])


def _is_html_code(kind: str, content: str) -> bool:
    return kind == "html_block" and content.lstrip().lower().startswith(("<pre", "<script", "<style", "<code"))


def _as_dollars(lines: list[str], start: int, end: int, *, is_raw: bool) -> None:
    for line in (start, end - 1):
        lines[line] = ("" if is_raw else "$$").ljust(len(lines[line]))[: len(lines[line])]
    while (start := start + 1) < end and _OPTION.match(lines[start]):
        lines[start] = _blank(lines[start])


def _blank(text: str) -> str:
    return " " * len(text)


def _inline(source: Source, text: str, paragraph: re.Match[str], macros: Macros) -> Iterator[Passage]:
    position = 0
    for token in _inline_parser().parseInline(paragraph[0])[0].children or ():
        if token.type == "mathematics":
            found = token.meta["found"]
            kind = "environment" if found["environment"] else found.lastgroup
            start, end = (paragraph.start() + offset for offset in found.span(kind))
            yield from _formula(source, text, start, end, kind in _DISPLAYED, macros)
            position = found.end()
        elif token.type == "html_inline" and token.content.startswith("<!--"):
            position = paragraph[0].find(token.content, position) + 1
            yield Comment(source, paragraph.start() + position - 1, token.content[4:-3])
        elif token.type in ("text", "softbreak", "hardbreak", "code_inline"):
            yield Prose(token.content if token.type == "text" else " ")


def _formula(source: Source, text: str, start: int, end: int, is_display: bool, macros: Macros) -> Iterator[Passage]:
    if end - start > _LONGEST:
        message = f"this formula is longer than the limit of {_LONGEST:,} characters, and is left out"
        yield Problem(source.path, source.line_at(start), message)
        return
    tokens = tokens_of(text, start, end)
    yield from (Comment(source, token.start, token.text[1:]) for token in tokens if token.is_comment)
    yield Formula(source, macros.expand([token for token in tokens if not token.is_comment]), is_display)


def _mathematics(state: StateInline, silent: bool) -> bool:
    """The plugins for mathematics do not say where in a paragraph a formula stands, so this rule finds them."""
    found = _MATHEMATICS.match(state.src, state.pos, state.posMax)
    if found is None or (found["spaced"] and not _PLAINLY_MATHEMATICS.search(found["spaced"])):
        return False
    if not silent:
        state.push("mathematics", "", 0).meta["found"] = found
    state.pos = found.end()
    return True


@cache
def _block_parser() -> MarkdownIt:
    parser = MarkdownIt().use(front_matter_plugin).use(admon_plugin).use(amsmath_plugin)
    parser.use(footnote_plugin, move_to_end=False).use(dollarmath_plugin, allow_blank_lines=False)
    return parser.disable("inline")


@cache
def _inline_parser() -> MarkdownIt:
    parser = MarkdownIt()
    parser.inline.ruler.before("escape", "mathematics", _mathematics)
    return parser
