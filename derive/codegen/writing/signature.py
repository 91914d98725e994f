"""A function's parameters, and the lines that convert them, check their shapes and read sizes off them."""

from typing import NamedTuple

import sympy

from derive.codegen.writing.names import Names
from derive.expr import UNIT, Size, Symbol, integer_symbol
from derive.expr.shapes import size_letters


class Prologue(NamedTuple):
    parameters: list[Symbol]
    assignments: list[tuple[str, str]]


def sides_of(symbol: Symbol) -> list[Size]:
    """The shape as NumPy has it."""
    return [side for side in symbol.shape if side is not UNIT]


class Signature:
    """A size that no shape gives becomes a parameter."""

    def __init__(self, names: Names, diagonal_symbols: list[Symbol], size_symbols: list[Symbol]) -> None:
        self.names, self.diagonal_symbols, self.size_symbols = names, diagonal_symbols, size_symbols
        self.assignments: list[tuple[str, str]] = []
        self.sources: dict[Symbol, str] = {}
        """For each size letter that is known so far, where it came from."""

    def prologue(self, symbols: list[Symbol], shapes: dict[Symbol, list[Size]]) -> Prologue:
        """`shapes` has the arrays among `symbols`, each with its sides."""
        needed = list(self.names.used)
        unchecked = [array for array in shapes if not self._receive(array, shapes[array], first=True)]
        for _ in unchecked:
            for array in unchecked:
                self._read_sizes(array, shapes[array])
        others = [symbol for symbol in dict.fromkeys([*symbols, *needed]) if symbol not in shapes | self.sources]
        for symbol in others:
            self._receive_scalar(symbol)
        for array in unchecked:
            self._read_sizes(array, shapes[array])
            self._receive(array, shapes[array], first=False)
        parameters = [symbol for symbol in dict.fromkeys([*symbols, *others]) if symbol in shapes or symbol in others]
        return Prologue(parameters, self._without_unused_sizes())

    def _receive(self, array: Symbol, sides: list[Size], *, first: bool) -> bool:
        """Check what is known of the shape, and say whether that settles it."""
        name = self.names.of(array)
        known = [side for side in sides if not self._unknown_in(side)]
        shape = ", ".join(self.names.size(side) if side in known else "None" for side in sides)
        letters = dict.fromkeys(integer_symbol(letter.name) for side in known for letter in size_letters(side))
        sources = " and ".join(dict.fromkeys(self.sources[letter] for letter in letters))
        why = f', " to match {sources}"' if sources else ""
        value = f'as_diagonal("{name}", {name})' if first and array in self.diagonal_symbols else name
        self.assignments.append((name, f'as_array("{name}", {value}, ({shape}{"," * (len(sides) == 1)}){why})'))
        unknown = [side for side in sides if side not in known]
        self._read_sizes(array, sides)
        return all(side.is_Symbol for side in unknown) and len(set(unknown)) == len(unknown)

    def _read_sizes(self, array: Symbol, sides: list[Size]) -> None:
        """Solve each side that is linear in its one unknown letter, as d + 1 is."""
        name = self.names.of(array)
        for axis, side in enumerate(sides):
            if len(unknown := self._unknown_in(side)) == 1 and sympy.degree(side, unknown[0]) == 1:
                slope, offset = side.coeff(unknown[0], 1), side.coeff(unknown[0], 0)
                value = f"{name}.shape[{axis}]" + (f" - {self._operand(offset)}" if offset else "")
                value = value if slope == 1 else f"({value}) // {self._operand(slope)}"
                letter = integer_symbol(unknown[0].name)
                self.sources[letter] = f"the {('rows', 'columns')[axis] if len(sides) == 2 else 'length'} of {name}"
                self.assignments.append((self.names.declared(letter), value))

    def _receive_scalar(self, symbol: Symbol) -> None:
        name = self.sources[symbol] = self.names.of(symbol)
        least = ", 1" if symbol in self.size_symbols else ""
        code = f'as_whole("{name}", {name}{least})' if symbol.integer else f'as_array("{name}", {name}, ())'
        self.assignments.append((name, code))

    def _operand(self, size: Size) -> str:
        return self.names.size(size) if size.is_Atom else f"({self.names.size(size)})"

    def _unknown_in(self, side: Size) -> list[Size]:
        return [letter for letter in size_letters(side) if integer_symbol(letter.name) not in self.sources]

    def _without_unused_sizes(self) -> list[tuple[str, str]]:
        unused = {self.names.declared(letter) for letter in self.sources if letter not in self.names.used}
        return [(target, value) for target, value in self.assignments if target not in unused]
