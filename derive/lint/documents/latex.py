r"""LaTeX, with the files that it takes in by \input, \include and \usepackage."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from pylatexenc import latexwalker

from derive.lint.documents.macros import Macros
from derive.lint.documents.passages import DISPLAYS, Break, Comment, Formula, Passage, Problem, Prose, Source
from derive.lint.documents.tex import Token, pieces, tokens_of
from derive.reading.files import text_of

_CODE = re.compile(
    r"""(?P<kept>\\[%\\]|%[^\n]*)
    | \\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt|tikzpicture|filecontents\*?)\}
      .*?(?:\\end\{(?P=name)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{\[])[^\n]*?(?P=mark)
    | \\(?:url|href|lstinline|texttt)\{[^{}\n]*\}
    | \\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)
    | (?<=\\end\{document\}).*""",
    re.VERBOSE | re.DOTALL,
)
_INCLUDE = re.compile(r"\\[%\\]|%[^\n]*|\\(?P<how>input|include|subfile|usepackage)\s*\{(?P<name>[^{}#\\]+)\}")
_HEADINGS = ("part", "chapter", "section", "subsection", "subsubsection")
_TOPICS = re.compile(r"exer|exa|prob|question|theorem|thm|lem|prop|cor|def", re.IGNORECASE)
_UNSPOKEN = ("label", "ref", "eqref", "cite", "citep", "citet", "index", "includegraphics")


def without_code(text: str) -> str:
    """The text with spaces for verbatim code, addresses and what is switched off."""
    return _CODE.sub(lambda found: found["kept"] or re.sub(r"[^\n]", " ", found[0]), text)


def inclusions(text: str, path: Path, root: Path) -> Iterator[tuple[re.Match[str], Path | None]]:
    """Each command that takes in a file, and that file if it exists. TeX looks beside the main file."""
    for found in _INCLUDE.finditer(text):
        if found["how"]:
            name, suffix = found["name"].strip(), ".sty" if found["how"] == "usepackage" else ".tex"
            places = (folder / file for folder in (root.parent, path.parent) for file in (name + suffix, name))
            yield found, next(filter(Path.is_file, places), None)


def passages_of_latex(source: Source, macros: Macros, root: Path, seen: set[Path]) -> Iterator[Passage]:
    text = without_code(source.text)
    seen.add(Path(source.path).resolve())
    position = 0
    for found, path in inclusions(text, Path(source.path), root):
        if path is None and found["how"] == "usepackage":
            continue
        yield from _stretch(source, macros.expand(tokens_of(text, position, found.start())))
        position = found.end()
        if path is None:
            yield Problem(source.path, source.line_at(found.start()), f"{found['name']} was not found and is left out")
        elif found["how"] == "usepackage":
            macros.learn(tokens_of(text_of(path)))
        elif path.resolve() not in seen:
            yield from passages_of_latex(Source(str(path), text_of(path)), macros, root, seen)
    yield from _stretch(source, macros.expand(tokens_of(text, position)))


def _stretch(source: Source, tokens: Sequence[Token]) -> Iterator[Passage]:
    texts = pieces(tokens)
    offsets = list(accumulate(map(len, texts), initial=0))
    pending = latexwalker.LatexWalker("".join(texts), tolerant_parsing=True).get_latex_nodes()[0][::-1]
    while pending:
        node = pending.pop()
        if node is None or isinstance(node, Break):
            yield node or Prose("")
            continue
        inside = tokens[bisect_left(offsets, node.pos) : bisect_left(offsets, node.pos + node.len)]
        if isinstance(node, latexwalker.LatexMathNode):
            width = 2 if node.delimiters[0] == "$$" else 1
            yield from _formula(source, inside[width:-width], node.displaytype == "display")
        elif getattr(node, "environmentname", "").rstrip("*") in DISPLAYS:
            yield from _formula(source, inside, True)
        elif isinstance(node, latexwalker.LatexCommentNode) and inside:
            yield Comment(source, inside[0].start, node.comment)
            yield Break() if node.comment_post_space.count("\n") > 1 else Prose("")
        elif isinstance(node, latexwalker.LatexCharsNode):
            first, *others = re.split(r"\n\s*\n", node.chars)
            yield from (Prose(first), *(passage for text in others for passage in (Break(), Prose(text))))
        elif isinstance(node, latexwalker.LatexSpecialsNode):
            yield Prose(" ")
        else:
            pending += _parts(node)[::-1]


def _parts(node: Any) -> list[Any]:
    """What a group, a command or an environment holds, with the breaks that it makes."""
    arguments = getattr(getattr(node, "nodeargd", None), "argnlist", None) or []
    if isinstance(node, latexwalker.LatexMacroNode):
        breaks = [Break(node.macroname in _HEADINGS)] if node.macroname in (*_HEADINGS, "item", "par") else []
        return [] if node.macroname in _UNSPOKEN else [*breaks, *arguments]
    if isinstance(node, latexwalker.LatexEnvironmentNode):
        return [Break(bool(_TOPICS.match(node.environmentname))), *(node.nodelist or ()), Break()]
    return list(getattr(node, "nodelist", None) or ())


def _formula(source: Source, tokens: Sequence[Token], is_display: bool) -> Iterator[Passage]:
    yield from (Comment(source, token.start, token.text[1:]) for token in tokens if token.is_comment)
    yield Formula(source, [token for token in tokens if not token.is_comment], is_display)
