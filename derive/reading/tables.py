"""A user's TOML file, as tables whose every fault is reported with its file and line."""

import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from derive.expr import Unreadable
from derive.reading.files import text_of

_SWALLOWED_BACKSLASH = re.compile(r"[\b\f]|[\t\r][a-z]{2}|\nabla")


def nearest(word: str, known: Collection[str]) -> str:
    """What to write in place of a word that is not known."""
    close = get_close_matches(word.lower(), known, 1)
    return f'did you mean "{close[0]}"?' if close else f"the choices are {', '.join(known)}"


@dataclass(frozen=True)
class Table:
    path: Path
    values: dict[str, Any]
    lines: list[str]
    """The whole file. `tomllib` keeps no positions, so a key is looked for from `start` on."""
    start: int = 0

    @classmethod
    def read(cls, path: Path) -> Table:
        text = text_of(path)
        try:
            return cls(path, tomllib.loads(text), text.split("\n"))
        except RecursionError:
            raise Unreadable(f"{path}:1: this is nested too deeply to be read") from None
        except ValueError as error:
            found = re.search(r" \(at line (\d+)", str(error))
            line = found[1] if found else text.rstrip().count("\n") + 1
            hint = "; put LaTeX between single quotes" if re.search(r"\\|hex|Unicode", str(error)) else ""
            raise Unreadable(f"{path}:{line}: this is not TOML: {error}{hint}") from None

    def place(self, key: str = "") -> str:
        """The file and the line of a key or, without one, of the table."""
        return f"{self.path}:{self._line_of(key) + 1}"

    def _line_of(self, key: str) -> int:
        pattern = re.compile(rf"""(?:^\s*\[*|[{{,.])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        numbers = (number for number in range(self.start, len(self.lines)) if pattern.search(self.lines[number]))
        return next(numbers, self.start) if key else self.start

    def fault(self, key: str, message: str) -> Unreadable:
        return Unreadable(f"{self.place(key)}: {message}")

    def allow(self, keys: Collection[str], *, required: Collection[str] = ()) -> None:
        for key in self.values:
            if key not in keys:
                raise self.fault(key, f'unknown key "{key}"; {nearest(key, keys)}')
        for key in required:
            if key not in self.values:
                raise self.fault("", f'the key "{key}" is missing')

    def text(self, key: str, default: str = "") -> str:
        """A number will do, as in `id = 3` or `answer = 2.5`."""
        return self._as_text(key, self.values.get(key, default))

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        return tuple(self._as_text(key, item) for item in (value if isinstance(value, list) else [value]))

    def _as_text(self, key: str, value: object) -> str:
        if type(value) not in (str, int, float):
            raise self.fault(key, f'"{key}" must be text in quotes')
        if _SWALLOWED_BACKSLASH.search(str(value)):
            raise self.fault(key, f'double quotes swallow a backslash in "{key}"; put LaTeX between single quotes')
        return str(value).strip()

    def number(self, key: str, default: float = 0, most: float = math.inf) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not 0 <= value <= min(most, 1e9):
            bounds = "that is not negative" if most == math.inf else f"from 0 to {most:g}"
            raise self.fault(key, f'"{key}" must be a number {bounds}, without quotes')
        return value

    def table(self, key: str) -> Table:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.fault(key, f'"{key}" must be a table, as in {key} = {{ name = value }}')
        return Table(self.path, value, self.lines, self._line_of(key))

    def tables(self, key: str) -> list[Table]:
        values = self.values.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            raise self.fault(key, f"begin each {key} with [[{key}]], in double brackets")
        heading = re.compile(rf"\s*\[\[\s*{key}\s*\]\]")
        starts = iter([number for number, line in enumerate(self.lines) if heading.match(line)])
        return [Table(self.path, value, self.lines, next(starts, 0)) for value in values]
