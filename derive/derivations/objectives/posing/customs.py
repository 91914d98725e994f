"""What goes without saying in a course, of symbols on which the givens are silent. A derivation states it."""

from collections.abc import Iterator, Sequence

from derive import expr as ex
from derive.algebra.forms import Term, Tidier, written
from derive.derivations.objectives.problem.claims import positive
from derive.expr import Apply, Claim, Expr, Symbol
from derive.expr.degree import degree
from derive.reading import Formula

MOST_ASSUMED = 10
"""More would be no custom, and nobody would read the list."""
_COVARIANCES = (r"\Sigma", r"\Omega")
_SUM_OF_SQUARES = "The {} is taken to be the sum of its squared entries, as is customary."


def customary_facts(formula: Formula, squared: Sequence[Symbol], *, for_a_minimum: bool) -> list[Claim]:
    """Nothing is assumed of a symbol in `squared`, whose square is the variable."""
    spoken_of = {symbol for fact in formula.givens.facts for symbol in fact.symbols} | {*squared}
    silent = [symbol for symbol in formula.expr.symbols if symbol not in spoken_of and not symbol.integer]
    undeclared = [s for s in silent if any(text.startswith(f"{s.name} ") for text in formula.givens.assumed)]
    inverted = (node.arg for node in ex.walk(formula.expr) if isinstance(node, ex.Inverse) and node.arg in undeclared)
    facts: list[Claim] = [positive(m, strictly=True) for m in inverted if any(c in ex.latex(m) for c in _COVARIANCES)]
    if for_a_minimum:
        tidy = Tidier()
        objective = tidy(_opened(formula.expr))
        weights = _weights(objective, Term(), formula.variables, tidy)
        facts += [positive(weight, strictly=True) for weight in weights if weight in undeclared]
        facts += _domain_of_logarithms(objective, [v for v in formula.variables if v in silent], tidy)
    facts = list(dict.fromkeys(facts))
    return facts if len(facts) <= MOST_ASSUMED else []


def with_customary_norms(objective: Expr, *, is_a_cost: bool) -> tuple[Expr, str]:
    """‖W‖² as ‖W‖²_F, and a cost (Xw − y)² as ‖Xw − y‖². Beside it is what the reader must be told, if anything."""

    def customary(node: Expr) -> Expr:
        match node:
            case ex.Power(ex.Norm(arg, "", definition=ex.SingularValue()), ex.Number(2)):
                return ex.Norm(arg, "F") ** 2
        return node

    def opened(node: Expr) -> Expr:
        """A definition would still mean the operator norm where a step names it."""
        is_affected = isinstance(node, ex.Named) and ex.rewrite(node.value, customary) is not node.value
        return node.definition if is_affected and isinstance(node, ex.Named) else node

    if is_a_cost and not objective.shape.is_scalar:
        match (term := Tidier().term(_opened(objective))).chain:
            case (ex.EntryPower(base, ex.Number(2)),) if base.shape.is_vector:
                return written(term.coefficient) * ex.Norm(base, "") ** 2, _SUM_OF_SQUARES.format("square of a vector")
    changed = ex.rewrite(ex.rewrite(objective, opened), customary)
    return changed, "" if changed is objective else _SUM_OF_SQUARES.format("squared norm of a matrix")


def _domain_of_logarithms(objective: Expr, variables: Sequence[Symbol], tidy: Tidier) -> Iterator[Claim]:
    for node in ex.walk(objective):
        match node:
            case Apply("log", ex.Determinant(arg)) if _is_affine_in_one(arg, variables):
                yield positive(_unscaled(arg, tidy), strictly=True)
            case Apply("log", ex.Entry(arg) | arg) if _is_affine_in_one(arg, variables):
                yield ex.Relation(">", _unscaled(arg, tidy), ex.zero(arg.shape))


def _opened(objective: Expr) -> Expr:
    return ex.rewrite(objective, lambda node: node.value if isinstance(node, ex.Named) and node.arguments else node)


def _weights(expr: Expr, outside: Term, variables: Sequence[Symbol], tidy: Tidier) -> Iterator[Expr]:
    """The factors of each nonlinear term that is added, inside brackets and sums too. That of λ + 1 is λ."""
    for term in tidy.terms(expr):
        weight, rest = term.scaled(outside).split(variables)
        match written(rest):
            case (ex.Add() as inner) | ex.Reduce("sum", body=ex.Add() as inner):
                yield from _weights(inner, weight, variables, tidy)
            case part if weight.number > 0 and degree(part, variables) > 1:
                for base, power in weight.scalars:
                    summands = base.terms if isinstance(base, ex.Add) else (base,)
                    yield from summands if power % 2 or power > 0 else ()


def _unscaled(expr: Expr, tidy: Tidier) -> Expr:
    """The Σ of 2πΣ."""
    term = tidy.term(expr)
    return written(term.split(expr.symbols)[1]) if term.number > 0 else expr


def _is_affine_in_one(expr: Expr, variables: Sequence[Symbol]) -> bool:
    """As 1 − p is: it holds no other symbol, and has that one's shape."""
    return any(expr.symbols == (v,) and expr.shape == v.shape and degree(expr, [v]) == 1 for v in variables)
