"""Prove or refute matrix formulas, derive them step by step, and turn them into NumPy."""

# Importing `typing` would take longer than all else that the command does before it can catch Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from derive.checking import Verdict, check
    from derive.codegen import lambdify
    from derive.codegen.stock import to_sympy
    from derive.derivations import Derivation, derivation, gradient, hessian, minimize
    from derive.expr import DeriveError

__all__ = [
    "Derivation",
    "DeriveError",
    "Verdict",
    "check",
    "derivation",
    "gradient",
    "hessian",
    "lambdify",
    "minimize",
    "to_sympy",
]

_HOMES = {
    "DeriveError": "expr",
    "Verdict": "checking",
    "check": "checking",
    "lambdify": "codegen",
    "to_sympy": "codegen.stock",
}


def __getattr__(name: str) -> object:
    """Load a public name on first use, so that `derive --help` does not wait for SymPy."""
    from importlib import import_module

    if name not in __all__:
        raise AttributeError(f"module 'derive' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"derive.{_HOMES.get(name, 'derivations')}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
