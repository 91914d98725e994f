"""The names in generated code. All are made here, so none of the author's text is ever run."""

import keyword
import re
from collections.abc import Iterable
from itertools import chain, count

import sympy

from derive.codegen.writing.library import library_names
from derive.expr import Size, Symbol, integer_symbol
from derive.expr.shapes import size_letters
from derive.reading import python_name


def identifier(text: str) -> str:
    """
    >>> identifier("normal-equations"), identifier("class"), identifier("2nd"), identifier("product")
    ('normal_equations', 'class_', '_2nd', 'product_')
    """
    name = re.sub(r"\W|^(?=\d)", "_", text, flags=re.ASCII) or "_"
    return f"{name}_" if keyword.iskeyword(name) or name in library_names() else name


class Names:
    def __init__(self, symbols: Iterable[Symbol]) -> None:
        """These symbols have the first pick."""
        self.taken: set[str] = set()
        self.names = {symbol: self.fresh(symbol.name) for symbol in symbols}
        self.used: dict[Symbol, None] = {}
        """The symbols and size letters whose names have been asked for."""

    def fresh(self, latex_name: str) -> str:
        name = identifier(python_name(latex_name))
        return self._first_free(chain([name], (f"{name}_{number}" for number in count(2))))

    def temporary(self) -> str:
        return self._first_free(f"t{number}" for number in count(1))

    def _first_free(self, candidates: Iterable[str]) -> str:
        name = next(candidate for candidate in candidates if candidate not in self.taken)
        self.taken.add(name)
        return name

    def declared(self, symbol: Symbol) -> str:
        if symbol not in self.names:
            self.names[symbol] = self.fresh(symbol.name)
        return self.names[symbol]

    def of(self, symbol: Symbol) -> str:
        """The name, for code that reads it."""
        self.used[symbol] = None
        return self.declared(symbol)

    def size(self, size: Size) -> str:
        letters = {letter: sympy.Symbol(self.of(integer_symbol(letter.name))) for letter in size_letters(size)}
        return str(size.xreplace(letters))
