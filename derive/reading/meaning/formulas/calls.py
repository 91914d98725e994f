"""Functions and their arguments. Only the givens tell f(x + y), a call, from a(x + y), a product."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.expr import (
    ONE,
    SCALAR,
    Apply,
    At,
    Block,
    Call,
    Derivative,
    DiagonalMatrix,
    Eigenvalue,
    Expr,
    Factorial,
    Hessian,
    IllFormed,
    Named,
    Norm,
    SingularValue,
    Symbol,
    size_expr,
    unused_like,
)
from derive.reading.meaning.formulas.dots import listed_by_index, listed_with_dots
from derive.reading.meaning.formulas.functions import applied, is_entrywise, on_entries
from derive.reading.meaning.formulas.indicators import indicator
from derive.reading.meaning.guessing import unspecified
from derive.reading.meaning.guessing.chance import MOMENTS
from derive.reading.meaning.guessing.letters import index_letters, is_capital
from derive.reading.meaning.names import families, indexing
from derive.reading.meaning.names.definitions import called, tabulated
from derive.reading.meaning.names.scripts import norm_order, with_scripts
from derive.reading.meaning.names.symbols import SUBSCRIPTS, as_size, candidates, has_subscript, index, known, letter_of
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import Piece, needs, piece, scalar, square, stretch
from derive.reading.meaning.state.scope import Definition, Signature
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import Name, Script, Syntax

Reach = tuple[Expr, int]
"""The value of an operator and what it acts on, and the place of the next factor."""
Function = Callable[[Sequence[Piece], Syntax], Expr]

_FUNCTION_LETTERS = ("f", "g", "h", r"\phi", r"\psi", r"\ell")
_FACTOR_LETTERS = (*"abcdkmnxyzw", r"\alpha", r"\beta", r"\gamma", r"\eta", r"\lambda")
_ORDERS_OF_GROWTH = ("O", "o", r"\mathcal{O}")
_INVERSES = {"tan": "arctan", "sigmoid": "logit", "logit": "sigmoid"}


def reach(at: Context, term: sy.Term, place: int) -> Reach | None:
    head = term.items[place]
    brackets = brackets_after(term, place)
    base, scripts = sy.unscripted(head)
    if isinstance(base, sy.Word):
        return _built_in(at, term, place, brackets)
    if brackets and sy.flat(head) in ("1", "I", r"\mathbb{I}") and (truth := indicator(at, brackets)):
        return truth, place + 2
    if isinstance(head, Name) and (moment := _moment_named(at, head, brackets)):
        items = (*term.items[:place], sy.Word(head.start, head.end, moment), *term.items[place + 1 :])
        return _built_in(at, replace(term, items=items), place, brackets)
    if sy.flat(head) == "D" and term.items[place + 1 :] and sy.flat(term.items[place + 1]) in at.scope.functions:
        if isinstance(head, Name) and at.key(head) is None:
            raise at.refusal(r"write this derivative with \partial or \nabla, or declare D", head)
    if brackets is None or (_holds_own_name(at, base, brackets) if isinstance(base, Name) else not _composed(at, base)):
        return None
    fenced, after = sy.unscripted(brackets)
    assert isinstance(fenced, sy.Fenced)
    whole = stretch(head, fenced)
    is_call = fenced.fence == "(" or not isinstance(base, Name) or at.key(base) in at.scope.functions
    if found := function_of(at, head) if is_call else None:
        function, left = found
        primes = sum(script.sign == "'" for script in left)
        written = fenced.body.split(",", ";") if isinstance(fenced.body, sy.Listing) else [fenced.body]
        arguments = [piece(at, argument) for argument in written]
        value = _primed(at, function, primes, arguments, whole) if primes else function(arguments, whole)
        left = tuple(script for script in left if script.sign != "'")
        if any(script.sign != "^" or sy.flat(script.argument) == "-1" for script in left):
            raise at.refusal(f"{at.quote(head)} is not a known function", head)
        return with_scripts(at, Piece(value, whole), (*left, *after)), place + 2
    usual = _conventional(at, base, scripts, fenced) if isinstance(base, Name) else None
    return None if usual is None else (with_scripts(at, Piece(usual, whole), after), place + 2)


def _moment_named(at: Context, name: Name, brackets: Syntax | None) -> str | None:
    """What an undeclared E or V takes of what follows it."""
    if name.key not in ("E", "V") or at.key(name):
        return None
    if name.key == "E" and (at.scope.noises or (brackets and sy.flat(brackets)[0] == "[")):
        return "expectation"
    is_of_one = at.usage().random if brackets is None else not isinstance(brackets.parts[0], sy.Listing)
    return at.usage().operators.get(name.key) if is_of_one else None


def _holds_own_name(at: Context, name: Name, brackets: Syntax) -> bool:
    """The undeclared σ of σ(1 − σ) is a factor and no function."""
    sums = (node for node in sy.descend(brackets) if isinstance(node, sy.Sum))
    return (
        any(sy.flat(term) == name.key for node in sums for term in node.items)
        and at.key(name) not in at.scope.functions
    )


def brackets_after(term: sy.Term, place: int) -> Syntax | None:
    """The factor after `place`, if it is in brackets that could hold arguments."""
    if place + 1 < len(term.items) and not term.signs[place + 1]:
        base = sy.unscripted(term.items[place + 1])[0]
        if isinstance(base, sy.Fenced) and base.fence in "([{":
            return term.items[place + 1]
    return None


def function_of(at: Context, head: Syntax) -> tuple[Function, tuple[Script, ...]] | None:
    """The author's function that this factor names, and the scripts that are no part of its name."""
    base, scripts = sy.unscripted(head)
    if not isinstance(base, Name):
        return (composed, scripts) if (composed := _composed(at, base)) else None
    for name, left in candidates(base, scripts):
        key = at.key(name)
        if key in at.scope.functions and key not in at.local and not has_subscript(left):
            return _bound(at, at.scope.functions[key or ""], ()), left
        if key and not any(script.sign in SUBSCRIPTS for script in left):
            return None
        family = families.family_of(at, name, 1)
        if isinstance(family, Definition) and family.parameters and left and left[0].sign in SUBSCRIPTS:
            return _bound(at, family, (index(at, left[0].argument),)), left[1:]
    if base.key == r"\sigma" and at.key(base) is None and all(script.sign == "'" for script in scripts):
        return (lambda arguments, place: applied(at, "sigmoid", arguments, place)), scripts
    return None


def _composed(at: Context, node: Syntax) -> Function | None:
    """(f ∘ g), where both are functions."""
    if not (isinstance(node, sy.Fenced) and isinstance(node.body, sy.Term) and node.body.signs == ("", "⊙")):
        return None
    outer, inner = (function_of(at, item) for item in node.body.items)
    if not (outer and inner) or outer[1] or inner[1]:
        return None
    return lambda arguments, place: outer[0]([Piece(inner[0](arguments, place), place)], place)


def _bound(at: Context, function: Definition | Signature, indices: tuple[Expr, ...]) -> Function:
    if isinstance(function, Definition):
        return lambda arguments, place: called(at, function, indices, arguments, place)
    return lambda arguments, place: _declared_call(at, function, arguments, place)


def _declared_call(at: Context, function: Signature, arguments: Sequence[Piece], place: Syntax) -> Expr:
    if len(arguments) != len(function.arguments):
        raise at.refusal(f"{function.spelling} takes {len(function.arguments)} arguments", place)
    if function.result.is_scalar and function.arguments == (function.result,) and not arguments[0].expr.shape.is_scalar:
        entry = Symbol("t", function.result, False)
        return tabulated(Call(function.spelling, (entry,), function.result), {entry: at.solved(arguments[0].expr)})
    for part, shape in zip(arguments, function.arguments, strict=True):
        if not at.scope.sizes.unify_shapes(part.expr.shape, shape):
            raise needs(at, part, f"{function.spelling} takes {shape}")
    return Call(function.spelling, tuple(at.solved(part.expr) for part in arguments), function.result)


def derivative_at(at: Context, function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """The derivative of a function itself, at a point. No chain rule applies: f′(2x) has no factor 2."""
    if (
        arguments[1:]
        and order < 3
        and all(part.shape.is_scalar for part in (function(arguments, place), *(a.expr for a in arguments)))
    ):
        return _by_each(function, order, arguments, place)
    if len(arguments) != 1 or order > 4:
        raise at.doubt("say by which variable this is differentiated", place)
    point = at.solved(arguments[0].expr)
    value = function(arguments, place)
    variable = unused_like(Symbol("t", at.shape(point), False), value, point)
    if isinstance(point, Symbol) and not point.integer:
        if point not in function([Piece(variable, place)], place).symbols:
            variable = at.scope.sizes.solved(point)
    body = function([Piece(variable, arguments[0].place)], place)
    if order == 2 and body.shape.is_scalar:
        body = Hessian(body, variable)
    else:
        for _ in range(order):
            body = Derivative(body, variable)
    return body if variable is at.solved(point) else At(body, variable, at.solved(point))


def _by_each(function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """The gradient or the Hessian of a function of several scalars."""
    value = function(arguments, place)
    points: dict[Symbol, Expr] = {}
    for part in arguments:
        points[unused_like(Symbol("t", SCALAR, False), value, *points)] = part.expr
    body = function([Piece(variable, place) for variable in points], place)
    firsts = [Derivative(body, variable) for variable in points]
    rows = tuple(tuple(Derivative(first, other) for other in points) if order == 2 else (first,) for first in firsts)
    result: Expr = Block(rows)
    for variable, point in points.items():
        result = At(result, variable, point)
    return result


def _primed(at: Context, function: Function, order: int, arguments: Sequence[Piece], place: Syntax) -> Expr:
    """A prime on a scalar function is its derivative, which acts on each entry of a vector as the function does."""
    shape = at.shape(arguments[0].expr)
    if arguments[1:]:
        raise at.refusal("say by which variable this is differentiated", place)
    if shape.is_scalar:
        return derivative_at(at, function, order, arguments, place)
    entry = unused_like(Symbol("t", SCALAR, False), arguments[0].expr)
    try:
        slope = derivative_at(at, function, order, [Piece(entry, place)], place)
    except IllFormed:
        raise at.refusal(r"a prime needs a function of a scalar; for a gradient write \nabla", place) from None
    if at.shape(function(arguments, place)) != shape:
        raise at.refusal(r"a prime needs a function of a scalar; for a gradient write \nabla", place)
    return tabulated(slope, {entry: at.solved(arguments[0].expr)})


def _conventional(at: Context, name: Name, scripts: Sequence[Script], brackets: sy.Fenced) -> Expr | None:
    """Calls that need no definition: λ_max(A), σ_i(X), C(n, k), E[x], and MATLAB's x(1)."""
    arguments = sy.listed(brackets.body)
    value = known(at, name) if not scripts else None
    if value is not None:
        is_index = all(isinstance(part, sy.Numeral) or sy.is_mark(part, ":") for part in arguments)
        is_index |= at.source.dialect == "matlab" and all(sy.flat(part) in ("i", "j", "k", ":") for part in arguments)
        if is_index and brackets.fence == "(" and at.source.dialect != "latex" and not value.shape.is_scalar:
            return indexing.entry(at, Piece(value, name), brackets.body)
        if brackets.fence == "[" and is_index and not value.shape.is_scalar:
            raise at.refusal("write an entry with a subscript, or in NumPy", stretch(name, brackets))
        return None
    if any(at.key(candidate) for candidate, left in candidates(name, scripts) if not has_subscript(left)):
        return None
    if name.key in (r"\lambda", r"\sigma") and has_subscript(scripts) and len(arguments) == 1:
        shape = (matrix := piece(at, arguments[0])).expr.shape
        if not (shape.is_column or shape.is_row) or sy.flat(scripts[0].argument) in ("max", "min"):
            return _spectral(at, name, scripts, matrix)
    if name.key == r"\kappa" and sy.flat(name if not scripts else scripts[0].argument) in (name.key, "2"):
        if not (matrix := piece(at, arguments[0])).expr.shape.is_column:
            largest, least = (_extreme(at, SingularValue, matrix, end) for end in ("max", "min"))
            return Named(name.spelling, (), (matrix.expr,), largest / least)
    if not scripts and name.key == "C" and len(arguments) == 2:
        return applied(at, "binom", [piece(at, part) for part in arguments], brackets)
    if not scripts and name.key == r"\Gamma" and at.shape(point := at.read(brackets.body)).is_scalar:
        if as_size(point) is None:
            raise at.refusal("the gamma function is read only of whole numbers", stretch(name, brackets))
        return Factorial(point - 1)
    if name.key == r"\sigma" and [sy.flat(s.argument) for s in scripts] == ["-1"] and _is_bare(arguments[0]):
        return applied(at, "logit", [piece(at, part) for part in arguments], brackets)
    if name.key in _ORDERS_OF_GROWTH and not scripts and brackets.fence == "(":
        raise at.refusal(r"an order of growth cannot be checked; write a limit, or \sim", stretch(name, brackets))
    if name.key == r"\delta" and has_subscript(scripts):
        return None
    if _looks_like_call(at, name, scripts, brackets):
        message = f"{name.spelling} looks like a function; define it in a given, as in {name.spelling}(x) := …"
        if any(script.sign != "'" for script in scripts):
            raise at.refusal(message, stretch(name, brackets))
        raise unspecified.undefined(at, message, name, arguments, is_called=True)
    return None


def _looks_like_call(at: Context, name: Name, scripts: Sequence[Script], brackets: sy.Fenced) -> bool:
    if brackets.fence != "(" or at.key(name) or name.key in ("I", r"\pi"):
        return False
    bodies = [each.body for each in at.usage().called.get(name.key, [brackets])]
    has_arguments = any(isinstance(body, sy.Listing | sy.Chain | sy.Numeral) or _is_bare(body) for body in bodies)
    has_arguments |= len(set(map(sy.flat, bodies))) > 1 and name.key not in _FACTOR_LETTERS and not is_capital(name.key)
    is_name = all(script.sign in (*SUBSCRIPTS, "'") or sy.is_mark(script.argument, "*", "·") for script in scripts)
    is_entry = any(len(index_letters(script.argument)) == 2 for script in scripts)
    return is_name and (has_arguments or (letter_of(name) in _FUNCTION_LETTERS and not is_entry))


def _is_bare(node: Syntax) -> bool:
    """Whether this is a name alone, which nobody would put in brackets as a factor."""
    base, scripts = sy.unscripted(node)
    return isinstance(base, Name) and all(script.sign in SUBSCRIPTS for script in scripts)


def _spectral(at: Context, name: Name, scripts: Sequence[Script], matrix: Piece) -> Expr:
    which = next(script for script in scripts if script.sign in SUBSCRIPTS)
    kind = Eigenvalue if name.key == r"\lambda" else SingularValue
    if kind is Eigenvalue:
        matrix = matrix._replace(expr=square(at, matrix, "an eigenvalue"))
    if (end := sy.flat(which.argument)) in ("max", "min"):
        result = _extreme(at, kind, matrix, end)
    else:
        result = kind(matrix.expr, index(at, which.argument))
    return with_scripts(at, Piece(result, name), [script for script in scripts if script is not which])


def _extreme(at: Context, kind: type[Eigenvalue | SingularValue], matrix: Piece, end: str) -> Expr:
    sides = [Piece(size_expr(side), matrix.place) for side in dict.fromkeys(at.shape(matrix.expr))]
    last = applied(at, "min", sides, matrix.place) if sides[1:] else sides[0].expr
    return kind(at.solved(matrix.expr), ONE if end == "max" else last)


def _built_in(at: Context, term: sy.Term, place: int, brackets: Syntax | None) -> Reach:
    head = term.items[place]
    name, scripts = sy.word_of(head), sy.unscripted(head)[1]
    if name in _INVERSES and [(script.sign, sy.flat(script.argument)) for script in scripts] == [("^", "-1")]:
        name, scripts = _INVERSES[name], ()
    if brackets is not None and not _is_bracket_a_factor(at, name, brackets, term, place):
        fenced, after = sy.unscripted(brackets)
        assert isinstance(fenced, sy.Fenced)
        arguments, stop, whole = _arguments(at, name, fenced), place + 2, stretch(head, fenced)
        if isinstance(fenced.body, sy.Listing) and (column := listed_with_dots(at, fenced.body)):
            return with_scripts(at, Piece(applied(at, name, [Piece(column, fenced)], whole), whole), after), stop
        if name == "diag" and (column := listed_by_index(at, fenced.body)):
            return with_scripts(at, Piece(DiagonalMatrix(column), whole), after), stop
        if name == "norm" and len(arguments) == 2:
            norm = Norm(at.read(arguments[0]), norm_order(at, arguments[1]))
            return with_scripts(at, Piece(norm, whole), after), stop
    else:
        stop = _end_of_argument(at, term, place)
        arguments, after, whole = (term.cut(place + 1, stop),), (), stretch(head, term.items[stop - 1])
    parts = [piece(at, argument) for argument in arguments]
    value = _with_subscript(at, name, sy.script_of(head, "_"), parts, whole)
    powers = [script for script in scripts if script.sign != "_"]
    if name in ("vec", "diag"):
        return with_scripts(at, Piece(value, whole), (*powers, *after)), stop
    if powers and all(script.sign == "'" for script in powers) and is_entrywise(name):
        value, powers = _primed(at, lambda inner, where: applied(at, name, inner, where), len(powers), parts, whole), []
    if any(script.sign != "^" or not sy.flat(script.argument).isdigit() for script in powers):
        raise at.refusal(f"{at.quote(head)} is not a known function", head)
    return with_scripts(at, Piece(value, whole), (*powers, *after)), stop


def _arguments(at: Context, name: str, brackets: sy.Fenced) -> tuple[Syntax, ...]:
    """A moment given a fixed matrix, as in E[β̂ | X], is the plain moment."""
    *others, last = sy.listed(brackets.body)
    if name in MOMENTS and isinstance(last, sy.Chain) and last.signs == ("", ":"):
        last, condition = last.items
        fixed = at.read(condition)
        if fixed.shape.is_column or not isinstance(fixed, Symbol) or fixed in (*at.scope.noises, *at.scope.random):
            raise at.doubt("a condition is read only where it is a fixed matrix, as in E[y | X]", condition)
    return *others, last


def _is_bracket_a_factor(at: Context, name: str, brackets: Syntax, term: sy.Term, place: int) -> bool:
    """People write tr (XᵀX)⁻¹ for the trace of the inverse, and log (1 - p)ⁿ for the logarithm of the power."""
    fenced, scripts = sy.unscripted(brackets)
    is_outer = name == "trace" and isinstance(fenced.parts[0], sy.Sum) and brackets_after(term, place + 1)
    if is_outer and not scripts and at.shape(at.read(fenced)).is_vector:
        return True
    if not scripts or scripts[0].sign != "^" or sy.flat(fenced)[0] != "(":
        return False
    inside, power = fenced.parts[0], sy.flat(scripts[0].argument)
    is_logarithm = name == "log" and at.source.dialect == "latex" and power[0] not in "T⊤⊙"
    if is_logarithm and not _is_bare(inside) and not power.isdigit():
        return True
    is_open = (
        (name == "trace" and power == "-1")
        or (name == "expectation" and isinstance(inside, sy.Sum))
        or (is_logarithm and _is_bare(inside) != power.isdigit())
    )
    return is_open and bool(at.either(stretch(term.items[place], brackets)))


def _end_of_argument(at: Context, term: sy.Term, place: int) -> int:
    """Without brackets, a function takes the product after it, up to the next function or written sign."""
    if place + 1 == len(term.items) or term.signs[place + 1]:
        raise at.refusal(f"something must follow {at.quote(term.items[place])}", term.items[place])
    stop = place + 1
    while stop < len(term.items) and (word := sy.word_of(term.items[stop])):
        if word in ("sum", "prod", "max", "min", "nabla", "lim") and sy.script_of(term.items[stop], "_"):
            return len(term.items)
        stop += 1
    stop = min(stop + 1, len(term.items))
    is_followed = stop < len(term.items) and not term.signs[stop]
    if is_followed and sy.word_of(term.items[place]) == "det" and at.falls_back("det takes one factor", 2):
        return stop
    if is_followed and sy.word_of(term.items[place]) in ("sin", "cos", "tan") and not sy.word_of(term.items[stop]):
        is_angle = isinstance(term.items[stop - 1], Name) and not isinstance(term.items[stop], Name)
        if is_angle != at.guesses_otherwise("an angle is one letter"):
            return stop
    while stop < len(term.items) and not sy.word_of(term.items[stop]):
        if term.signs[stop] and not (
            term.signs[stop] == "/" and at.either(stretch(term.items[place], term.items[stop]))
        ):
            break
        stop += 1
    if stop < len(term.items) and (sy.word_of(term.items[place]), sy.word_of(term.items[stop])) == ("log", "exp"):
        # This is the logarithm of a whole density, if a constant factor opens it.
        if isinstance(term.items[place + 1], sy.Command) or at.either(stretch(term.items[place], term.items[stop])):
            return stop + 2 if brackets_after(term, stop) else _end_of_argument(at, term, stop)
    return stop


def _with_subscript(at: Context, name: str, subscript: Syntax | None, parts: Sequence[Piece], place: Syntax) -> Expr:
    if subscript is None:
        return applied(at, name, parts, place)
    if sy.is_mark(subscript, "⊙") and is_entrywise(name) and len(parts) == 1:
        return on_entries(name, parts[0].expr)
    if name == "log":
        base = scalar(at, piece(at, subscript), "the base of a logarithm")
        return applied(at, name, parts, place) / Apply("log", base)
    if name in ("expectation", "var", "cov") and isinstance(subscript, Name):
        over = known(at, subscript)
        if list(at.scope.noises) in ([over], []) or (over is None and len(at.scope.noises) == 1):
            return applied(at, name, parts, place)
    if name == "softmax":
        return indexing.entry(at, Piece(applied(at, name, parts, place), place), subscript)
    raise at.refusal(f"this subscript on {name} cannot be read", subscript)
