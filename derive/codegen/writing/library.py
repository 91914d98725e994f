"""What generated code may call: as objects to run with, and as source to copy into a stand-alone module."""

import ast
import inspect
import pkgutil
import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import numeric.kernels

_BUILTINS = ("abs", "float", "int", "max", "min", "sum")


class Definition(NamedTuple):
    node: ast.stmt
    lines: list[str]
    """Of the whole file."""


@cache
def _modules() -> list[ModuleType]:
    package = numeric.kernels
    return [import_module(f"{package.__name__}.{found.name}") for found in pkgutil.iter_modules(package.__path__)]


@cache
def namespace() -> dict[str, Any]:
    return {name: value for module in _modules() for name, value in vars(module).items() if not name.startswith("_")}


@cache
def library_names() -> frozenset[str]:
    return frozenset([*namespace(), *_BUILTINS])


@cache
def _sources() -> tuple[dict[str, Definition], dict[str, tuple[str, str]]]:
    """The definitions by name, and for each imported name its module and how it is imported."""
    definitions: dict[str, Definition] = {}
    imports: dict[str, tuple[str, str]] = {}
    for source in map(inspect.getsource, _modules()):
        for node in ast.parse(source).body:
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                    definitions[name] = Definition(node, source.splitlines())
                case ast.Import(aliases):
                    imports |= {alias.asname or alias.name: ("", ast.unparse(alias)) for alias in aliases}
                case ast.ImportFrom(str(module), aliases) if not module.startswith("numeric"):
                    imports |= {alias.name: (module, alias.name) for alias in aliases}
    return definitions, imports


def support_for(code: str) -> tuple[str, list[str]]:
    """The imports that `code` needs, and the source of each routine that it reaches, less the unused methods."""
    definitions, imports = _sources()
    names, attributes = _reached(ast.parse(code), definitions)
    # A base class or a constant must come before its use; the rest read best in the order of first use.
    ordered: dict[str, None] = {}

    def place(name: str) -> None:
        for base in getattr(definitions[name].node, "bases", []):
            place(base.id)
        ordered[name] = None

    reached = [name for name in names if name in definitions]
    for name in sorted(reached, key=lambda name: not isinstance(definitions[name].node, ast.Assign)):
        place(name)
    sources = [_source(definitions[name], attributes) for name in ordered]
    return _import_lines([imports[name] for name in names if name in imports]), sources


def _reached(code: ast.AST, definitions: dict[str, Definition]) -> tuple[dict[str, None], set[str]]:
    names: dict[str, None] = {}
    attributes = {"__init__"}
    pending, methods = [code], list[ast.FunctionDef]()
    while pending:
        for node in ast.walk(pending.pop(0)):
            if isinstance(node, ast.Attribute):
                attributes.add(node.attr)
            elif isinstance(node, ast.Name) and node.id not in names:
                names[node.id] = None
                match definitions.get(node.id):
                    case Definition(ast.ClassDef(bases=bases, body=body)):
                        pending += bases
                        methods += [part for part in body if isinstance(part, ast.FunctionDef)]
                    case Definition(definition):
                        pending.append(definition)
        pending += [method for method in methods if method.name in attributes]
        methods = [method for method in methods if method.name not in attributes]
    return names, attributes


def _source(definition: Definition, attributes: set[str]) -> str:
    node, lines = definition
    kept = dict.fromkeys(_line_numbers(node))
    if isinstance(node, ast.ClassDef):
        for method in node.body:
            if isinstance(method, ast.FunctionDef) and method.name not in attributes:
                numbers = _line_numbers(method)
                kept = {number: None for number in kept if not numbers.start - 1 <= number < numbers.stop}
    return "\n".join(lines[number] for number in kept)


def _line_numbers(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first - 1, node.end_lineno or first)


def _import_lines(imports: list[tuple[str, str]]) -> str:
    groups: dict[bool, list[str]] = {True: [], False: []}
    for module in sorted({module for module, _ in imports}):
        names = sorted(name for source, name in imports if source == module)
        for line in [f"from {module} import {', '.join(names)}"] if module else [f"import {name}" for name in names]:
            groups[line.split()[1].partition(".")[0] in sys.stdlib_module_names].append(line)
    return "\n\n".join("\n".join(lines) for lines in groups.values() if lines)
