"""Numbered cases, each of which holds some parts of the product against others. A case yields what it finds wrong."""

import json
import traceback
import warnings
from collections import Counter
from dataclasses import replace
from functools import cache
from inspect import signature
from pathlib import Path
from random import Random

import numpy as np

from derive import expr as ex
from derive.algebra import prove
from derive.algebra.calculus import without_derivatives
from derive.checking.evaluation import evaluate
from derive.checking.sampling import Sampler
from derive.checking.search import Counterexample, Search, search
from derive.codegen import compile_function
from derive.expr import DeriveError, Relation, latex
from derive.reading import python_name, read_claim, read_expression, read_givens
from numeric.exact import NoValue
from tests.algebra.known_claims import COUNTING, LIMITS, MOMENTS
from tests.soundness.changes import changed, slips, true_forms
from tests.soundness.expressions import Expressions, givens_for


def run(number, tally):
    """The faults of this case. `tally` counts the comparisons that were really made."""
    rng = Random(number)
    kind = KINDS[number % len(KINDS)]
    return list(kind(rng, tally))


def outcome(number):
    """For a worker process, which cannot import it from `__main__`."""
    tally = Counter()
    try:
        return number, run(number, tally), tally
    except Exception:
        return number, [traceback.format_exc(limit=-3)], tally


def rewritten(rng, tally):
    """A true rewrite is never refuted."""
    left, right = _equal_pair(rng)
    claim, givens = _stated("=", left, right)
    proved = prove(claim, givens) is not None
    tally["rewrites proved" if proved else "rewrites not proved"] += 1
    if _refutes(search(claim, givens, seed=rng.randrange(99), proved=True)):
        yield _fault("a true rewrite is refuted", claim, givens)


def mutated(rng, tally):
    left, right = _equal_pair(rng)
    yield from _proof_against_search(*_stated("=", left, changed(right, rng, slips)), rng, tally)


def ordered(rng, tally):
    """Inequalities and definiteness, which are true only by chance."""
    source = Expressions(rng)
    shape = source.any_shape()
    if not shape.is_square:
        shape = ex.SCALAR
    left = source.of(shape, rng.randint(1, 3))
    right = rng.choice([ex.zero(shape), ex.zero(shape), changed(left, rng, slips), source.of(shape, 1)])
    sign = rng.choice("≥≥>≤≠" if shape.is_scalar else "⪰⪰≻⪯≠")
    yield from _proof_against_search(*_stated(sign, left, right), rng, tally)


def nearly_known(rng, tally):
    """A known claim with one slip, one given fewer, or a stricter sign."""
    text, given = rng.choice(_known_claims())
    statement = read_claim(text, given)
    claim, givens = rng.choice(statement.links).claim, statement.givens
    roll = rng.random()
    # That a size is at least 1 holds without its fact.
    implied = [Relation("≥", ex.size_expr(size), ex.ONE) for size in ex.sizes_in(*givens.symbols)]
    if roll < 0.4 and (optional := [fact for fact in givens.facts if fact not in implied]):
        dropped = rng.choice(optional)
        givens = replace(givens, facts=tuple(fact for fact in givens.facts if fact is not dropped))
    elif roll < 0.5 and isinstance(claim, Relation) and claim.sign in _STRICTER:
        claim = Relation(_STRICTER[claim.sign], claim.left, claim.right)
    else:
        claim = changed(claim, rng, slips)
    yield from _proof_against_search(claim, givens, rng, tally)


def moved(rng, tally):
    """A known claim about something else, of which the givens may no longer hold: n − 1 for n, or −A for A."""
    text, given = rng.choice(_known_claims())
    statement = read_claim(text, given)
    claim = rng.choice(statement.links).claim
    for symbol in rng.sample(claim.symbols, min(len(claim.symbols), rng.randint(1, 2))):
        values = [-symbol, symbol - 1, symbol - 2, symbol + 1, 2 * symbol, ex.zero(symbol.shape), symbol.T]
        values += [
            symbol - other for other in claim.symbols if other.shape == symbol.shape and other.integer >= symbol.integer
        ]
        value = rng.choice([value for value in values if value.shape == symbol.shape])
        claim = ex.substitute(claim, {symbol: value})
    yield from _proof_against_search(claim, statement.givens, rng, tally)


def printed(rng, tally):
    """What is printed reads back with the same value."""
    source = Expressions(rng)
    tree = source.of(source.any_shape(), rng.randint(1, 4))
    claim, givens = _stated("=", tree, tree)
    try:
        read = read_expression(latex(tree, givens), givens.texts).expr
        claim = Relation("=", tree, read)
    except (DeriveError, ex.ShapeError) as error:
        yield _fault(f"printed text does not read back ({str(error).splitlines()[0]})", tree, givens)
        return
    tally["texts read back"] += 1
    if read is not tree and _refutes(Search(claim, givens, seed=0).glance()):
        yield _fault("printed text reads back with another value", claim, givens)


def differentiated(rng, tally):
    """The derivative rules agree with the search's dual numbers."""
    source = Expressions(rng)
    body = source.of(ex.SCALAR, rng.randint(1, 3))
    variables = [symbol for symbol in body.symbols if not symbol.integer]
    if not variables:
        return
    derivative = ex.Derivative(body, rng.choice(variables))
    result = without_derivatives(derivative)
    if not any(isinstance(node, ex.Derivative) for node in ex.walk(result)):
        claim, givens = _stated("=", derivative, result)
        tally["derivatives compared"] += 1
        if _refutes(search(claim, givens, seed=rng.randrange(99), proved=True)):
            yield _fault("a derivative rule disagrees with dual numbers", claim, givens)


def compiled(rng, tally):
    """Generated NumPy agrees with exact arithmetic, wherever rounding the input does not itself change the value."""
    source = Expressions(rng)
    tree = source.of(source.any_shape(), rng.randint(1, 3))
    givens = read_givens(givens_for(tree))
    instance = Sampler(givens, tree).instance({"n": rng.randint(3, 5), "d": rng.randint(2, 3)}, seed=rng.randrange(999))
    if instance is None or _can_jump(tree):
        return
    values = {name: np.array(value, dtype=float) for name, value in instance.plain_values().items()}
    try:
        expected = np.array(evaluate(tree, {k: v.ravel().tolist() for k, v in values.items()}, instance.sizes))
    except NoValue:
        return
    function = compile_function(tree, givens)
    known = {python_name(name): value for name, value in {**values, **instance.sizes}.items()}
    with warnings.catch_warnings(action="ignore"):
        try:
            got = function(*(known[name] for name in signature(function).parameters))
        except np.linalg.LinAlgError:
            return
    tally["functions compared"] += 1
    scale = 1 + np.abs(expected).max()
    if scale < 1e6 and not np.allclose(np.reshape(got, expected.shape), expected, rtol=0, atol=1e-6 * scale):
        yield _fault("generated NumPy disagrees with exact arithmetic", tree, givens)


KINDS = (rewritten, mutated, nearly_known, ordered, printed, mutated, nearly_known, moved, differentiated, compiled)
_STRICTER = {"≤": "<", "≥": ">", "⪯": "≺", "⪰": "≻"}


def _equal_pair(rng):
    source = Expressions(rng)
    left = right = source.of(source.any_shape(), rng.randint(2, 4))
    for _ in range(rng.randint(1, 4)):
        right = changed(right, rng, true_forms)
    return left, right


def _stated(sign, left, right):
    return Relation(sign, left, right), read_givens(givens_for(left, right))


def _proof_against_search(claim, givens, rng, tally):
    """The finding that matters most: a proof of a claim that the deep search refutes."""
    proof = prove(claim, givens)
    tally["doubtful claims proved" if proof else "doubtful claims not proved"] += 1
    if proof and _refutes(search(claim, givens, seed=rng.randrange(99), proved=False)):
        yield _fault(f"proved by {proof.method}, and refuted", claim, givens)


def _refutes(found):
    return isinstance(found, Counterexample) and not found.missing_inverse


def _can_jump(tree):
    """A rank, a sign or a pseudoinverse of something computed can change with the last bit of a float."""
    nodes = ex.walk(ex.primitive(tree))
    jumps = (n for n in nodes if isinstance(n, ex.Rank | ex.PseudoInverse) or getattr(n, "function", "") == "sign")
    return any(not isinstance(node.arg, ex.Symbol) for node in jumps)


def _fault(what, tree, givens):
    facts = [latex(fact) for fact in givens.facts]
    return f"{what}\n    {latex(tree)}\n    given {'; '.join(givens.texts)}\n    with the facts {'; '.join(facts)}"


@cache
def _known_claims():
    """From fixed files, so that a case keeps its number."""
    files = [Path(__file__).parents[1] / "cases" / name for name in ("claims.jsonl", "traps.jsonl")]
    rows = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    claims = [(row["claim"], row["given"]) for row in rows if row.get("truth") in ("true", "false")]
    return [*claims, *COUNTING, *LIMITS, *MOMENTS]
