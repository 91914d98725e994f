"""The d of d(AB) = (dA)B + A dB. Each symbol that follows a d somewhere varies, and the others are constant."""

from derive.expr import SCALAR, ZERO, At, Derivative, Expr, Named, Symbol, substitute, unused_like
from derive.reading.meaning.claims.declarations import name_of
from derive.reading.meaning.formulas import calls
from derive.reading.meaning.formulas.reaching import Reach
from derive.reading.meaning.state.context import Context
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import UPRIGHT_D, Name, Syntax, is_transposition


def reach(at: Context, term: sy.Term, place: int) -> Reach | None:
    head = term.items[place]
    if not (isinstance(head, Name) and head.key == "d" and (head.spelling == UPRIGHT_D or at.key(head) is None)):
        return None
    operands = at.usage().differentials
    if all(_is_variable(at, operand) for operand in operands):
        return None
    body, stop = calls.reach(at, term, place + 1) or (at.read(term.items[place + 1]), place + 2)
    variables = [at.read(_untransposed(operand)) for operand in operands if _is_variable(at, operand)]
    body = at.solved(body)
    steps = {variable: _step(at, variable) for variable in map(at.solved, variables) if isinstance(variable, Symbol)}
    if isinstance(body, Symbol) and body in steps:
        return steps[body], stop
    if not steps:
        raise at.refusal("nothing shows which symbols vary; write the differential of one, as in dX", head)
    time = unused_like(Symbol("t", SCALAR, False), body, *steps)
    moved = substitute(body, {variable: variable + time * step for variable, step in steps.items()})
    return Named(UPRIGHT_D, (), (body,), At(Derivative(moved, time), time, ZERO)), stop


def _untransposed(node: Syntax) -> Syntax:
    base, scripts = sy.unscripted(node)
    return base if len(scripts) == 1 and (is_transposition(scripts[0]) or scripts[0].sign == "'") else node


def _is_variable(at: Context, operand: Syntax) -> bool:
    name = name_of(_untransposed(operand))
    return name is not None and ((key := at.key(name)) is None or isinstance(at.scope.values.get(key), Symbol))


def _step(at: Context, variable: Symbol) -> Expr:
    name = f"{UPRIGHT_D}{variable.name}"
    return at.solved(at.scope.values.setdefault(name, Symbol(name, variable.shape, False)))
