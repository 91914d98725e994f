"""Functions as a module to paste, which needs only NumPy and SciPy."""

from collections.abc import Iterable
from textwrap import indent

from derive.codegen.writing.function import Function
from derive.codegen.writing.library import support_for


def module_text(functions: Iterable[Function], docstring: str) -> str:
    code = "\n\n\n".join(map(_definition, functions))
    imports, routines = support_for(code)
    head = "\n\n".join(filter(None, [docstring and _quoted(docstring), imports]))
    return "\n\n\n".join([head, code, *routines]).lstrip() + "\n"


def _definition(function: Function) -> str:
    body = [
        _quoted(function.docstring),
        *(f"{target} = {value}" for target, value in function.assignments),
        f"return {function.result}",
    ]
    return f"def {function.name}({', '.join(function.parameters)}):\n" + indent("\n".join(body), "    ")


def _quoted(text: str) -> str:
    r'''A raw docstring that no text can close.

    >>> print(_quoted('x """ \\'))
    r"""x ″″″ \ """
    '''
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text.strip().replace('"', "″"))
    ending = "\n" if "\n" in text else " " * text.endswith("\\")
    prefix = "r" if "\\" in text else ""
    return f'{prefix}"""{text}{ending}"""'
