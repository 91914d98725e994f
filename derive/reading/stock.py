"""SymPy expressions as text and givens, so that they are read, quoted and marked like any other."""

from collections.abc import Iterator
from typing import Any

import sympy

from derive.expr import Call, Symbol, Unreadable, latex, sizes_in, walk
from derive.expr.stock import from_sympy, latex_name
from derive.reading.meaning.state.closing import declaration

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonpositive": r"\le", "nonzero": r"\ne"}
_PROPERTIES = ("symmetric", "orthogonal", "invertible", "diagonal", "upper_triangular", "lower_triangular")
_PREDICATES = (
    {word: f"{sign} 0" for word, sign in _SIGNS.items()}
    | {word: word.replace("_", " ") for word in (*_PROPERTIES, "positive_definite")}
    | {"real": r"\in \mathbb{R}"}
)


def as_text(formula: Any) -> tuple[str, tuple[str, ...]]:
    """The LaTeX of a formula, and the givens that its SymPy symbols carry: their shapes and their signs."""
    if isinstance(formula, str):
        return formula, ()
    if not isinstance(formula, bool | sympy.Basic | sympy.MatrixBase):
        raise Unreadable(f"a formula must be text or a SymPy expression, not {type(formula).__name__}")
    try:
        tree = from_sympy(formula)
        text = latex(tree)
    except RecursionError:
        raise Unreadable("this SymPy expression is nested too deeply") from None
    indices = {index for node in walk(tree) for index in node.bound if index.integer and index not in tree.symbols}
    letters = {letter.name for letter in sizes_in(tree)}
    symbols = [node for node in walk(tree) if isinstance(node, Symbol) and node not in indices]
    givens = [declaration(symbol, "Z") for symbol in symbols if symbol.name not in letters]
    givens += (_signature(node) for node in walk(tree) if isinstance(node, Call))
    for symbol in sorted(getattr(formula, "free_symbols", ()), key=str):
        if symbol.is_Symbol and (sign := _sign_of(symbol)) and latex_name(symbol.name) not in letters:
            givens.append(f"{latex_name(symbol.name)} {sign} 0")
    return text, tuple(givens)


def given_texts(given: Any) -> Iterator[str]:
    """A given is text, a SymPy relation, or one of SymPy's predicates, such as `Q.symmetric(A)`."""
    if isinstance(given, sympy.And):
        yield from (text for part in given.args for text in given_texts(part))
        return
    is_predicate = isinstance(given, sympy.AppliedPredicate) and given.function.name in _PREDICATES
    text, carried = as_text(given.arguments[0] if is_predicate else given)
    yield from carried
    yield f"{text} {_PREDICATES[given.function.name]}" if is_predicate else text


def _signature(call: Call) -> str:
    domain = r" \times ".join(r"\mathbb{R}" for _ in call.arguments)
    return rf"{call.name}: {domain} \to \mathbb{{R}}"


def _sign_of(symbol: Any) -> str:
    """To drop any other assumption, such as `prime` or `commutative=False`, would change the claim."""
    if isinstance(symbol, sympy.MatrixSymbol | sympy.Indexed):
        return ""
    stated = symbol.assumptions0
    kept = {word: True for word in ("real", "integer", *_SIGNS) if word == "real" or stated.get(word)}
    implied = sympy.Symbol("x", **kept).assumptions0
    if not stated.items() <= implied.items():
        raise Unreadable(f"a SymPy symbol may be real, integer or of one sign, but {symbol} has other assumptions")
    return next((sign for word, sign in _SIGNS.items() if word in kept), "")
