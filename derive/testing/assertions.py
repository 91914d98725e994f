"""The assertions. A mismatch is an AssertionError; a formula or a call that cannot be used is a DeriveError."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Any

from derive.checking import Verdict, check, judge
from derive.codegen.effort import room_to_recurse
from derive.codegen.rewriting.preparation import prepared
from derive.expr import Derivative, DeriveError, Expr, Givens, IllFormed, Relation, Symbol, Unreadable, latex
from derive.expr.plain import plain
from derive.expr.shapes import ShapeError
from derive.reading import read_expression, read_givens
from derive.testing import slips
from derive.testing.cases import Cases
from derive.testing.comparison import WORK, Comparison
from derive.testing.parameters import parameters_of, subject_of
from derive.testing.references import ExactFormula, OtherFunction

__unittest = True
"""As `__tracebackhide__` does for pytest, this makes unittest stop its traceback at the user's line."""

type Given = str | Sequence[str]
type Function = Callable[..., Any]
type Names = Mapping[str, str] | None


def _assertion[**Parameters](find_failure: Callable[Parameters, str | None]) -> Callable[Parameters, None]:
    """Raise the failure that a function returns, with a traceback that ends at its caller."""

    @wraps(find_failure)
    def assertion(*args: Parameters.args, **kwargs: Parameters.kwargs) -> None:
        __tracebackhide__ = True
        try:
            with room_to_recurse():
                failure = find_failure(*args, **kwargs)
        except DeriveError as error:
            raise error.with_traceback(None) from None
        if failure is not None:
            raise AssertionError(failure)

    return assertion


@_assertion
def assert_holds(claim: Any, given: Given = (), *, seed: int = 0) -> str | None:
    r"""Fail unless the claim is proved, or survives the search for a counterexample.

    >>> assert_holds(r"X^T X + \lambda I \succ 0", given=["X: n x d", r"\lambda > 0"])
    """
    return _failure_in(check(claim, given, seed=seed))


@_assertion
def assert_equivalent(
    left: Any, right: Any, given: Given = (), *, names: Names = None, rtol: float = 0.0, seed: int = 0
) -> str | None:
    """Fail unless the two agree wherever the givens hold. Each is a formula or a function.

    >>> assert_equivalent("(A B)^T", "B^T A^T", given=["A: n x k", "B: k x d"])
    """
    functions = [side for side in (left, right) if _is_function(side)]
    if not functions:
        return _failure_in(_verdict_on_equality(left, right, given, seed))
    if len(functions) == 1:
        formula = right if _is_function(left) else left
        return _against_formula(functions[0], formula, given, (), names or {}, rtol, seed)
    return _against_each_other(functions, read_givens(given), names or {}, rtol, seed)


@_assertion
def assert_implements(
    function: Function, formula: Any, given: Given = (), *, names: Names = None, rtol: float = 0.0, seed: int = 0
) -> str | None:
    r"""Fail unless the function computes the formula, on inputs that meet the givens.

    Parameters match symbols by name; `names` maps others, as in `{"alpha": r"\lambda"}`. `rtol` is for iterative
    methods: rounding is allowed for without it.

    >>> assert_implements(lambda X, w: X @ w, "X w", given=["X: n x d", "w: d"])
    """
    return _against_formula(function, formula, given, (), names or {}, rtol, seed)


@_assertion
def assert_gradient(
    function: Function,
    formula: Any,
    wrt: Any,
    given: Given = (),
    *,
    names: Names = None,
    rtol: float = 0.0,
    seed: int = 0,
) -> str | None:
    """Fail unless the function computes the gradient of the formula, or the Jacobian if that is a vector.

    >>> assert_gradient(lambda A, u: (A + A.T) @ u, "u^T A u", wrt="u", given=["A: n x n", "u: n"])
    """
    return _against_formula(function, formula, given, (wrt,), names or {}, rtol, seed)


def _is_function(side: Any) -> bool:
    """Some SymPy expressions can be called too."""
    return callable(side) and not hasattr(side, "free_symbols")


def _failure_in(verdict: Verdict) -> str | None:
    if verdict.status == "unreadable" and verdict.fault:
        raise Unreadable(verdict.fault.message, verdict.fault.text, verdict.fault.span)
    return None if verdict else str(verdict)


def _verdict_on_equality(left: Any, right: Any, given: Given, seed: int) -> Verdict:
    """Read as one claim if possible, so that each side tells the shapes of the other."""
    if isinstance(left, str) and isinstance(right, str):
        verdict = check(f"{left} = {right}", given, seed=seed)
        if verdict.status != "unreadable":
            return verdict
    first = read_expression(left, given)
    second = read_expression(right, (*first.givens.texts, *first.givens.assumed))
    givens = replace(
        first.givens,
        symbols=tuple(dict.fromkeys(first.givens.symbols + second.givens.symbols)),
        facts=tuple(dict.fromkeys(first.givens.facts + second.givens.facts)),
    )
    if first.expr.shape != second.expr.shape:
        raise IllFormed(f"the first formula is {first.expr.shape} but the second is {second.expr.shape}")
    return judge(Relation("=", first.expr, second.expr), givens, seed=seed)


def _against_formula(
    function: Function,
    formula: Any,
    given: Given,
    wrt: tuple[Any, ...],
    names: Mapping[str, str],
    rtol: float,
    seed: int,
) -> str | None:
    read = read_expression(formula, given, wrt=wrt)
    finish = partial(_derivative, variables=read.variables)
    expr, givens = finish(read.expr), read.givens
    subject = subject_of(function, [expr], givens, _symbols_that_matter(expr, givens), names)
    target = ("the gradient of " if wrt else "") + plain(read.expr)
    text = formula if isinstance(formula, str) else latex(read.expr)
    cases = Cases(givens, expr, *subject.arguments.values(), work=WORK)
    reference = ExactFormula(expr, givens, cases.meter)
    by_editing = partial(slips.by_editing, reference, text, finish)
    return Comparison(subject, reference, target, cases, givens, (by_editing,)).failure(seed, rtol)


def _derivative(expr: Expr, variables: tuple[Symbol, ...]) -> Expr:
    if len(variables) > 1:
        raise DeriveError("wrt must be one variable: make an assertion for each")
    try:
        return Derivative(expr, variables[0]) if variables else expr
    except ShapeError as error:
        raise IllFormed(str(error)) from None


def _symbols_that_matter(expr: Expr, givens: Givens) -> list[Symbol]:
    """The gradient of wᵀx does not depend on w, so a function need not take it."""
    with suppress(DeriveError):
        expr = prepared(expr, givens)
    return sorted(expr.symbols, key=(*givens.symbols, *expr.symbols).index)


def _against_each_other(
    functions: list[Function], givens: Givens, names: Mapping[str, str], rtol: float, seed: int
) -> str | None:
    """Each in turn is the reference, since either may fail where the other has a value."""
    first, second = (subject_of(function, [], givens, [], _own(names, function)) for function in functions)
    cases = Cases(givens, *first.arguments.values(), *second.arguments.values(), work=WORK)
    for subject, other in (first, second), (second, first):
        if failure := Comparison(subject, OtherFunction(other, givens), other.name, cases, givens).failure(seed, rtol):
            return failure
    return None


def _own(names: Mapping[str, str], function: Function) -> dict[str, str]:
    return {name: symbol for name, symbol in names.items() if name in parameters_of(function, [], {})}
