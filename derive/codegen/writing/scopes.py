"""Where code goes: a shared part is computed once, and a part that a loop does not change is computed before it."""

import string
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from derive.codegen.writing.names import Names
from derive.expr import Expr, Symbol, walk

LONGEST_PART = 72
"""A longer piece of code gets a line of its own."""


class Binding(IntEnum):
    SUM = 0
    PRODUCT = 1
    SIGNED = 2
    POWER = 3
    ATOM = 4


class Code(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM

    def within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def is_trivial(self) -> bool:
        """A name, a number or a transposed name, perhaps negated."""
        return all(part.isidentifier() or part.isdigit() for part in self.text.lstrip("-").split("."))


@dataclass
class Scope:
    """A function's body, or the inside of a loop over `index`."""

    index: Symbol | None = None
    assignments: list[tuple[str, str]] = field(default_factory=list)
    known: dict[Expr, Code] = field(default_factory=dict)


class ScopedPrinter(string.Formatter):
    """In a template, `{0:atom}` and the other bindings put brackets round an expression that binds less tightly."""

    def __init__(self, root: Expr, names: Names) -> None:
        self.names, self.scopes = names, [Scope()]
        self.uses = Counter(child for node in walk(root) for child in node.children)

    def print_node(self, expr: Expr) -> Code:
        raise NotImplementedError

    def code(self, expr: Expr, *, repeated: bool = False) -> Code:
        """`repeated` says that the caller will write the code more than once."""
        home = next(scope for scope in reversed(self.scopes) if scope.index is None or scope.index in expr.symbols)
        code = home.known.get(expr) or self.print_node(expr)
        is_long = len(code.text) > LONGEST_PART and self.uses[expr] > 0
        if not code.is_trivial and (repeated or is_long or self.uses[expr] > 1 or home is not self.scopes[-1]):
            home.assignments.append((self.names.temporary(), code.text))
            code = Code(home.assignments[-1][0])
        home.known[expr] = code
        return code

    def loop(self, index: Symbol, values: str, body: Expr) -> str:
        """The inside of a comprehension. There, `for name in [value]` is how Python assigns."""
        name = self.names.fresh(index.name)
        self.scopes.append(Scope(index, known={index: Code(name)}))
        term = self.code(body).text
        assignments = "".join(f" for {target} in [{value}]" for target, value in self.scopes.pop().assignments)
        return f"{term} for {name} in {values}{assignments}"

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "name":
            return self.code(value, repeated=True).text
        code = self.code(value) if isinstance(value, Expr) else value if isinstance(value, Code) else Code(value)
        return code.within(Binding[format_spec.upper() or "SUM"])
