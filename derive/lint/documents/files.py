"""Which files are documents, and the reader for each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from derive.expr import Unreadable
from derive.lint.documents.macros import Macros
from derive.lint.documents.passages import Passage, Source
from derive.lint.documents.tex import tokens_of
from derive.reading.files import text_of

MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
LATEX = (".tex", ".ltx")
SUFFIXES = (*MARKDOWN, *LATEX, ".ipynb")
_GENERATED = ("node_modules", "_build", "_book", "_site", "site-packages")


def passages_of(path: Path, macro_files: Sequence[Path] = ()) -> Iterator[Passage]:
    """Each parser is imported only for a file of its kind."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise Unreadable(f"{path} is not a document; the kinds that are read are {', '.join(SUFFIXES)}")
    macros = Macros()
    for file in macro_files:
        macros.learn(tokens_of(text_of(file)))
    source = Source(str(path), text_of(path))
    if suffix in LATEX:
        from derive.lint.documents.latex import passages_of_latex

        return passages_of_latex(source, macros, path, set())
    from derive.lint.documents.markdown import passages_of_markdown
    from derive.lint.documents.notebook import passages_of_notebook

    return (passages_of_markdown if suffix in MARKDOWN else passages_of_notebook)(source, macros)


def documents_in(paths: Iterable[Path]) -> list[Path]:
    """The files, and the documents in the folders, each once."""
    found = (file for path in paths for file in (_in_folder(path) if path.is_dir() else [path]))
    return list({file.resolve(): file for file in found}.values())


def _in_folder(folder: Path) -> Iterator[Path]:
    for parent, folders, files in folder.walk():
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED)
        yield from (parent / name for name in sorted(files) if name[0] != "." and name.lower().endswith(SUFFIXES))


def main_files(paths: Sequence[Path]) -> list[Path]:
    """Without the LaTeX files that another one takes in, since those are read in their place, with its macros."""
    taken_in = {path.resolve(): _taken_in(path) for path in paths if path.suffix.lower() in LATEX}
    covered: set[Path] = set()
    for path in sorted(taken_in, key=lambda path: -len(taken_in[path])):
        if path not in covered:
            covered |= taken_in[path] - {path}
    return [path for path in paths if path.resolve() not in covered]


def _taken_in(root: Path) -> set[Path]:
    from derive.lint.documents.latex import inclusions, without_code

    reached: set[Path] = set()
    pending = [root]
    while pending:
        path = pending.pop()
        if path.resolve() not in reached:
            reached.add(path.resolve())
            with suppress(OSError, Unreadable):  # It is reported when the file is linted.
                pending += [file for _, file in inclusions(without_code(text_of(path)), path, root) if file]
    return reached
