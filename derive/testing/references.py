"""What a result should be, and how far rounding could move it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Protocol

import numpy as np
from flint import arb, fmpq

from derive.checking.evaluation import Budget, OverBudget, Scope, evaluate
from derive.checking.sampling import Instance
from derive.codegen.rewriting.preparation import prepared
from derive.codegen.rewriting.vectorising import vectorised
from derive.codegen.trees.whole_numbers import is_exact
from derive.expr import Apply, Basis, DeriveError, Expr, Givens, Identity, Node, Ones, Symbol, Zero, primitive
from derive.testing.cases import as_numpy, entries_of, value_of
from derive.testing.meter import Meter
from derive.testing.parameters import Subject
from numeric.exact import PRECISIONS, Matrix, NoValue, precision
from numeric.exact.matrices import matrix, middle

_NUDGE = fmpq(1, 2**80)
_NUDGES = 3
_LARGEST_EXACT_SIDE = 8
"""A larger matrix is nudged as an interval, since the fractions in its inverse would be too long."""
_WORK, _WORK_PER_NUDGE = 800_000, 5
_LARGEST_SAFE_EXPONENT = 12
"""Beyond this, the textbook log(1 − σ(z)) has lost a third of its digits, whichever way the formula is written."""


class Reference(Protocol):
    def value(self, instance: Instance) -> np.ndarray | None:
        """None where it is undefined."""

    def sensitivity(self, instance: Instance) -> float:
        """The change in the result per unit of relative rounding. It is huge at a jump, and NaN if unknown."""


def value_at(expr: Expr, instance: Instance, givens: Givens, budget: Budget | None = None) -> Any:
    """Correctly rounded. It raises `NoValue` where the expression is undefined."""
    if isinstance(expr, Symbol) and expr in instance.values:
        return value_of(expr, instance)
    return as_numpy(evaluate(expr, entries_of(instance), instance.sizes, givens, budget), expr.shape)


def arguments_at(subject: Subject, instance: Instance, givens: Givens) -> dict[str, Any]:
    return {name: value_at(expr, instance, givens) for name, expr in subject.arguments.items()}


@dataclass(frozen=True)
class ExactFormula:
    expr: Expr
    givens: Givens
    meter: Meter

    def value(self, instance: Instance) -> np.ndarray | None:
        try:
            with self.meter.budget(_WORK) as budget:
                value = np.asarray(value_at(self.expr, instance, self.givens, budget), dtype=float)
        except NoValue, OverflowError:
            return None
        return value if np.isfinite(value).all() else None

    @cached_property
    def explicit(self) -> Expr:
        """The formula as code would have it, with derivatives and sums worked out so far as they can be."""
        with suppress(DeriveError):
            return vectorised(prepared(self.expr, self.givens))
        return self.expr

    @cached_property
    def rounded_parts(self) -> list[Expr]:
        return _from_leaves_up(primitive(self.explicit))

    def sensitivity(self, instance: Instance) -> float:
        """Stochastic arithmetic: evaluate exactly, but nudge every input and intermediate value as rounding would."""
        tree, random = primitive(self.explicit), Random(0)
        parts = [part for part in self.rounded_parts if all(s in instance.values for s in part.symbols)]
        with precision(PRECISIONS[0]), self.meter.budget(_WORK) as budget:
            scope = instance.scope(budget)
            try:
                exact = scope.value(tree)
                exponents = (
                    scope.value(part.arg) for part in parts if isinstance(part, Apply) and part.function == "exp"
                )
                if max(map(_largest, exponents), default=0) > _LARGEST_SAFE_EXPONENT:
                    return math.nan
                values = [_nudged_value(tree, parts, instance.scope(budget), random) for _ in range(_NUDGES)]
            except OverBudget:
                return math.nan
            except NoValue:
                return math.inf
            return max(_largest(value - exact) for value in values) / float(_NUDGE)


def _from_leaves_up(root: Node) -> list[Expr]:
    """The parts that code would have to round."""
    pending, found = [(root, False)], dict[Node, None]()
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            found[node] = None
        elif node not in found and not isinstance(node, Basis | Identity | Ones | Zero):
            pending += [(node, True), *((child, False) for child in node.children)]
    return [part for part in found if isinstance(part, Expr) and not is_exact(part)]


def _nudged_value(tree: Expr, parts: list[Expr], scope: Scope, random: Random) -> Matrix:
    for part in parts:
        value = scope.value(part)
        largest = _largest(value)
        rows, columns, size = value.nrows(), value.ncols(), middle(arb(largest)) * _NUDGE
        size = arb(size) if min(rows, columns) > _LARGEST_EXACT_SIDE else size
        scope.context.budget.spend(_WORK_PER_NUDGE * (2 + rows * columns))
        nudge = matrix(rows, columns, [size * fmpq(random.randint(-1000, 1000), 1000) for _ in range(rows * columns)])
        is_symmetric = rows == columns > 1 and _largest(value - value.transpose()) <= 1e-30 * largest
        scope.assume(part, value + ((nudge + nudge.transpose()) / 2 if is_symmetric else nudge))
    return scope.value(tree)


def _largest(value: Matrix) -> float:
    return max(abs(float(arb(x))) for x in value.entries())


@dataclass(frozen=True)
class OtherFunction:
    subject: Subject
    givens: Givens

    def value(self, instance: Instance) -> np.ndarray | None:
        return self._finite(arguments_at(self.subject, instance, self.givens))

    def _finite(self, arguments: Mapping[str, Any]) -> np.ndarray | None:
        value = self.subject.call(arguments).value
        return value if value is not None and np.isfinite(value).all() else None

    def sensitivity(self, instance: Instance) -> float:
        """Only the inputs can be nudged, by a step that the function's own precision can feel."""
        arguments, value = arguments_at(self.subject, instance, self.givens), self.value(instance)
        assert value is not None
        step, random = 1e3 * float(np.finfo(value.dtype).eps), np.random.default_rng(0)

        def nudged(x: Any) -> Any:
            is_real = np.asarray(x).dtype.kind == "f"
            return x + step * np.abs(x).max() * random.uniform(-1, 1, np.shape(x)) if is_real else x

        others = [self._finite({name: nudged(x) for name, x in arguments.items()}) for _ in range(_NUDGES)]
        changes = [np.abs(x - value).max() if x is not None and x.shape == value.shape else math.inf for x in others]
        return float(max(changes)) / step
