"""The table [tool.derive.lint] of the nearest pyproject.toml."""

from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from derive.reading.tables import Table

_KEYS = ("macros", "given", "exclude")


class Settings(NamedTuple):
    folder: Path
    """Paths in the settings start from here."""
    macros: tuple[Path, ...] = ()
    given: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches the file, or a folder that holds it."""
        path = path.resolve()
        if not path.is_relative_to(self.folder):
            return False
        inside = path.relative_to(self.folder)
        names = [part.as_posix() for part in (inside, *inside.parents[:-1])]
        return any(fnmatch(name, pattern.rstrip("/")) for name in names for pattern in self.exclude)


def settings_for(folder: Path) -> Settings:
    folder = folder.resolve()
    for file in (parent / "pyproject.toml" for parent in (folder, *folder.parents)):
        if file.is_file() and "lint" in (tool := Table.read(file).table("tool").table("derive")).values:
            table = tool.table("lint")
            table.allow(_KEYS)
            macros, given, exclude = map(table.texts, _KEYS)
            return Settings(file.parent, tuple(file.parent / name for name in macros), given, exclude)
    return Settings(folder)
