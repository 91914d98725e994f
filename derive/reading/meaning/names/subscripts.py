"""Subscripts. One may be part of a name, pick an entry, or pick one of a family such as the xᵢ."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from derive.expr import (
    UNIT,
    Apply,
    Basis,
    Binomial,
    DiagonalOf,
    Eigenvalue,
    Entry,
    Expr,
    Identity,
    Named,
    Number,
    Shape,
    SingularValue,
    Structure,
    Symbol,
    as_expr,
    identity,
    ones,
    zero,
)
from derive.reading.meaning.guessing.letters import index_letters, is_capital
from derive.reading.meaning.names.families import (
    capital_of,
    declare_rows,
    family_of,
    mean_of,
    member,
    mentioned,
    own_value,
    table_of,
)
from derive.reading.meaning.names.indexing import dimensions, entry, index_parts, picked
from derive.reading.meaning.names.symbols import (
    SUBSCRIPTS,
    candidates,
    decorated,
    has_subscript,
    index,
    inferred,
    is_index_letter,
    known,
    looked_up,
    stand_in,
)
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.fitting import Piece, needs
from derive.reading.meaning.state.scope import BOLD, Definition
from derive.reading.meaning.state.sizes import is_open
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import Name, Script, Syntax

type Scripts = tuple[Script, ...]

_INITIALS = frozenset("ABCEFGQRSUVW")
_TAG = re.compile(r"0|\*+|\([a-z]\)|[(\[]?-[a-z][)\]]?")
"""Subscripts that pick no entry, as those of w₀, of the order statistic x₍ᵢ₎ and of β₋ᵢ."""


def named(at: Context, name: Name, scripts: Scripts) -> tuple[Expr, Scripts]:
    """What a name stands for, and which of its scripts are still to be applied."""
    if not scripts and (value := known(at, name)) is not None:
        return value, ()
    prime = next((script for script in scripts[:2] if script.sign == "'"), None)
    if prime and at.source.dialect == "latex" and name.key in at.usage().primed:
        name, scripts = decorated(name, [prime]), without(scripts, prime)
    if scripts and sy.flat(scripts[0].argument) == "0" and any(d.name.key == name.key for d in at.defining):
        return looked_up(at, decorated(name, scripts[:1])), scripts[1:]
    if own := _own_name(at, name, scripts):
        return own
    if _has_scalar_namesake(at, name):
        inferred(at, name, "scalar")
        inferred(at, replace(name, spelling=rf"\boldsymbol{{{name.spelling}}}", bold=True), "vector")
    if _is_data_point(at, name, scripts):
        at = replace(at, local={key: value for key, value in at.local.items() if key != name.key})
        if family_of(at, name, 1) is None:
            declare_rows(at, name, None, None)
    if _is_power(at, name, scripts):
        return looked_up(at, name), scripts
    for candidate, left in candidates(name, scripts):
        if _labels_in(at, name, left) and not counter_of(left):
            continue
        if found := _member(at, candidate, left) or _declared(at, candidate, left):
            return found
    return _undeclared(at, name, scripts)


def _own_name(at: Context, name: Name, scripts: Scripts) -> tuple[Expr, Scripts] | None:
    """The xₖ of an iteration need be no entry of an undeclared x, and the eᵢ of a regression no basis vector."""
    if not scripts or scripts[0].sign != "_" or name.key in ("I", r"\mathbb{I}") or family_of(at, name, 1):
        return None
    key = at.key(name)
    if (key and key not in at.scope.inferred) or at.key(whole := decorated(name, scripts[:1])):
        return None
    if _has_bound_index(at, sy.keys_in(scripts[0].argument)) or not _is_index(at, scripts[0].argument):
        return None
    if name.key in at.usage().summed_over or not at.might(f"{name.key} with a subscript is a name", "convention"):
        return None
    return looked_up(at, whole), scripts[1:]


def _has_scalar_namesake(at: Context, name: Name) -> bool:
    """In a text about scalars, the x of x − xᵢ may be one more number, and not the vector of the xᵢ."""
    if name.bold or name.key == "I" or at.key(name) or at.usage().is_linear:
        return False
    is_both = name.key in at.usage().bare and at.usage().indexed.get(name.key) == 1
    return is_both and at.guesses_otherwise(f"{name.key} holds its entries", 2)


def _is_data_point(at: Context, name: Name, scripts: Scripts) -> bool:
    """The xᵢ of ‖x − xᵢ‖ and k(xᵢ, x) is no entry of the vector x."""
    counter = counter_of(scripts)
    if name.key != "x" or counter is None or len(index_letters(counter.argument)) != 1:
        return False
    whole = known(at, name)
    if whole is None or not at.shape(whole).is_vector or not at.usage().has_query_point:
        return False
    return not at.guesses_otherwise("xᵢ beside x is a data point")


def _is_power(at: Context, name: Name, scripts: Scripts) -> bool:
    """Whether the brackets of e^{(x+y)} or x^{(n-1)} only hold an exponent."""
    if len(scripts) != 1 or scripts[0].sign != "^" or not isinstance(scripts[0].argument, sy.Fenced):
        return False
    value = known(at, name)
    if value is None or at.key(decorated(name, scripts)):
        return name.key == "e" and at.key(decorated(name, scripts)) is None
    return value.shape.is_scalar and isinstance(scripts[0].argument.body, sy.Series)


def is_label(superscript: Syntax) -> bool:
    """Whether a superscript can only be part of a name, as in w^*, w^{LS} and W^{(1)}."""
    if isinstance(superscript, sy.Fenced):
        return (
            superscript.fence in "(["
            and sy.flat(superscript.body).replace("+", "").replace("-", "").isalnum()
            and (not sy.flat(superscript.body).startswith("-"))
        )
    is_word = isinstance(superscript, Name) and len(superscript.key) > 1 and superscript.key[0] != "\\"
    return is_word or sy.is_mark(superscript, "*", "·", "-")


def _labels_in(at: Context, name: Name, scripts: Scripts) -> list[Script]:
    """The raised parts of a name. The F of Σ^F is one too, as no undeclared capital but a count is an exponent."""

    def is_initial(mark: Syntax) -> bool:
        return isinstance(mark, Name) and mark.key in _INITIALS and name.key != "e" and at.key(mark) is None

    return [s for s in scripts[:2] if s.sign == "^" and (is_label(s.argument) or is_initial(s.argument))]


def counter_of(scripts: Scripts) -> Script | None:
    """The script that would pick a member of a family: the (i) of x^{(i)}, or else the subscript."""
    for script in scripts[:2]:
        if script.sign == "^" and isinstance(script.argument, sy.Fenced) and is_label(script.argument):
            return script._replace(argument=script.argument.body)
    labelled = any(script.sign == "^" and is_label(script.argument) for script in scripts[:2])
    return None if labelled else next((script for script in scripts[:2] if script.sign in SUBSCRIPTS), None)


def without(scripts: Scripts, used: Script) -> Scripts:
    place = next(place for place, script in enumerate(scripts) if (script.sign, script.end) == (used.sign, used.end))
    return scripts[:place] + scripts[place + 1 :]


def _member(at: Context, name: Name, scripts: Scripts) -> tuple[Expr, Scripts] | None:
    counter = counter_of(scripts)
    if counter is None or not _is_index(at, counter.argument):
        return None
    for count in (2, 1):
        parts = index_parts(counter.argument, count)
        family = family_of(at, name, count)
        if len(parts) == count and family and not (isinstance(family, Definition) and family.parameters):
            return member(at, family, [index(at, part) for part in parts], name), without(scripts, counter)
    rows = family_of(at, name, 1)
    if rows and len(parts := index_parts(counter.argument, 2)) == 2 and known(at, name) is None:
        vector = member(at, rows, [index(at, parts[0])], name)
        return entry(at, Piece(vector, name), parts[1]), without(scripts, counter)
    return None


def _is_index(at: Context, subscript: Syntax) -> bool:
    """Whether a subscript counts, and is not a label such as 0, LS or λ."""
    if _TAG.fullmatch(sy.flat(subscript)):
        return False
    if any(isinstance(node, sy.Word | sy.Property | sy.Chain) for node in sy.descend(subscript)):
        return False
    for name in sy.descend(subscript):
        if isinstance(name, Name):
            value = known(at, name)
            if not (all(symbol.integer for symbol in value.symbols) if value else is_index_letter(at, name)):
                return False
    return True


def _declared(at: Context, name: Name, scripts: Scripts) -> tuple[Expr, Scripts] | None:
    """The value of a known name, unless what is left of its scripts makes another name of it."""
    value = known(at, name)
    counter = counter_of(scripts)
    if value is None:
        return None
    if any(script.sign == "'" for script in scripts[:1]) and value.shape.is_scalar and at.source.dialect == "latex":
        return None
    if counter is None:
        if _has_bound_index(at, re.findall(r"\\[A-Za-z]+|.", name.key.partition("_")[2])) and name.key not in at.local:
            raise at.doubt(f"{name.spelling} is declared as one symbol; to index it, declare it with i", name)
        return value, scripts
    if value.shape.is_scalar and (twin := at.scope.values.get(BOLD + name.key)) and name.key not in at.local:
        value = at.solved(twin)
    if counter.sign != "^" and _counts_from_zero(at, name, value, counter.argument):
        place = index(at, counter.argument)
        place = as_expr(place.value + 1) if isinstance(place, Number) else place + 1
        return picked(at, Piece(value, name), place, None), without(scripts, counter)
    if not _is_index(at, counter.argument):
        return None
    if counter.sign == "^":
        is_entry = value.shape.is_vector and not _is_step(at, counter)
        return (entry(at, Piece(value, name), counter.argument), without(scripts, counter)) if is_entry else None
    if name.key == "e" and _picks_a_row(at) != at.falls_back(f"e in {at.source.text}"):
        return Basis(stand_in(at, "e"), index(at, counter.argument)), without(scripts, counter)
    if value.shape.is_scalar:
        if name.key in at.local or any(key in at.local for key in sy.keys_in(counter.argument)):
            raise needs(at, Piece(value, name), "only a vector or a matrix has entries")
        return None
    is_numbered = isinstance(counter.argument, sy.Numeral) and len(counter.argument.digits) != 2
    return None if is_numbered and not value.shape.is_vector else (value, scripts)


def _counts_from_zero(at: Context, name: Name, vector: Expr, subscript: Syntax) -> bool:
    """As w₀ and w₁ do in ℝ², and β₀ and βⱼ in ℝᵖ⁺¹."""
    length = at.shape(vector).rows
    if not vector.shape.is_column or length is UNIT or not (length.is_Integer or length.as_coeff_Add()[0] > 0):
        return False
    usage, first = at.usage(), f"{name.key}_0"
    if first not in usage.subscripted or first in usage.arrays or at.key(replace(name, key=first)):
        return False
    has_others = name.key in usage.indexed or f"{name.key}_1" in usage.subscripted
    if not has_others or f"{name.key}_{length}" in usage.subscripted:
        return False
    is_entry = sy.flat(subscript) == "0" or _is_index(at, subscript)
    return is_entry and not at.guesses_otherwise(f"{first} stands apart")


def _has_bound_index(at: Context, keys: Iterable[str]) -> bool:
    """A parameter is no index: the S_w in L(w) is one name."""
    return any(all(symbol.integer for symbol in at.local[key].symbols) for key in keys if key in at.local)


def _picks_a_row(at: Context) -> bool:
    """In xᵢ := Xᵀeᵢ the eᵢ is a basis vector, even where e is also the residual."""
    factors = sy.factors_of(at.defining[-1].body) if at.defining and at.defining[-1].indices else ()
    return len(factors) == 2 and sy.flat(factors[0])[0].isupper()


def _undeclared(at: Context, name: Name, scripts: Scripts) -> tuple[Expr, Scripts]:
    labels = _labels_in(at, name, scripts)
    counter = counter_of(scripts)
    if counter and sy.keys_in(counter.argument) in (["n"], ["N"]) and (mean := mean_of(at, name)):
        if not isinstance(counter.argument, Name):
            raise at.refusal("define this running mean in a given", name)
        return mean, without(scripts, counter)
    if counter and name.key in ("J", "H", "D") and sy.flat(counter.argument) in at.scope.functions:
        raise at.refusal(r"write a Jacobian with \partial and a Hessian with \nabla^2", name)
    if counter and (found := _conventional(at, name, counter, scripts)):
        return found
    if not counter and not labels and (whole := table_of(at, name) or mean_of(at, name)):
        return whole, scripts
    base = known(at, name)
    if labels and base is not None and not base.shape.is_column and sy.is_mark(labels[0].argument, "*"):
        raise at.refusal(f"{name.spelling}^* may be a transpose or another matrix; write ^T, or declare it", name)
    if labels and base is not None and sy.is_mark(labels[0].argument, "-"):
        raise at.refusal(f"{name.spelling}^- may be a part of {name.spelling} or another name; declare it", name)
    if labels and base is not None and base.shape.is_square and isinstance(labels[0].argument, sy.Fenced):
        message = f"{decorated(name, labels).spelling} may be a power or another name; drop the brackets, or declare it"
        raise at.refusal(message, name)
    subscript = next((script.argument for script in scripts[:2] if script.sign == "_"), None)
    if labels and subscript and {"i", "j", *at.local} & set(sy.keys_in(subscript)) and _is_index(at, subscript):
        return named(at, decorated(name, labels), tuple(script for script in scripts if script not in labels))
    if scripts and scripts[0].sign == "'" and base is not None:
        labels.append(scripts[0])
    labels += [script for script in scripts[:2] if script.sign in SUBSCRIPTS]
    if sum(script.sign == "_" for script in labels) > 1:
        raise at.refusal("two subscripts stand in a row; put one in the other's braces", name)
    if any(isinstance(script.argument, sy.Chain) and ":" in at.text_of(script.argument) for script in labels):
        raise at.refusal("a range of entries cannot be read", name)
    if any(_has_bound_index(at, sy.keys_in(script.argument)) for script in labels):
        raise at.refusal(f"declare {name.spelling}: its index does not pick an entry or a row", name)
    if at.key(name) in at.scope.functions and not labels:
        return own_value(at, name), scripts
    return looked_up(at, decorated(name, labels)), tuple(script for script in scripts if script not in labels)


def _conventional(at: Context, name: Name, counter: Script, scripts: Scripts) -> tuple[Expr, Scripts] | None:
    """What a subscripted letter means where nothing declares it."""
    subscript, left = counter.argument, without(scripts, counter)
    if known(at, name) is not None:
        return None
    is_identity = name.key in ("I", r"\mathbb{I}") and counter.sign != "^" and sy.flat(subscript) != "0"
    if is_identity and not (len(set(index_letters(subscript))) == 2 == len(sy.factors_of(subscript))):
        rows, cols = dimensions(at, subscript)
        if cols is not UNIT and rows != cols:
            raise at.refusal("an identity matrix is square", subscript)
        return identity(rows), left
    if name.key == r"\iota" or (name.key == "O" and "×" in sy.flat(subscript)):
        return (zero if name.key == "O" else ones)(Shape(*dimensions(at, subscript))), left
    if name.key == "C" and left and left[0].sign == "^" and _are_counts(at, subscript, left[0].argument):
        ends = [at.read(subscript), at.read(left[0].argument)]
        return Binomial(*ends[:: -1 if at.guesses_otherwise("C has n above") else 1]), left[1:]
    if not _is_index(at, subscript):
        return None
    parts, has_letter = index_parts(subscript, 2), bool(sy.keys_in(subscript))
    if name.key == "e" and counter.sign != "^" and "e" not in at.usage().arrays:
        if not at.might("e is a residual", "convention"):
            return Basis(stand_in(at, "e"), index(at, subscript)), left
    if (is_identity or name.key == r"\delta") and len(parts) == 2:
        indices = tuple(index(at, part) for part in parts)
        return Named(name.spelling, indices, (), Entry(Identity(stand_in(at, "δ")), *indices)), left
    letter = name.key.partition("^")[0]
    capital = replace(name, key=capital_of(name.key), spelling=name.spelling.replace(letter, capital_of(letter), 1))
    matrix = mentioned(at, capital) if capital.key != name.key else None
    if matrix is not None and has_letter and not parts[1:] and (diagonal := _diagonal_of(at, name, matrix)):
        value = entry(at, Piece(DiagonalOf(diagonal), name), subscript)
        is_deviation = name.key == r"\sigma" and at.guesses_otherwise("Σ holds singular values")
        return Apply("sqrt", value) if is_deviation else value, left
    if name.key in (r"\lambda", r"\sigma") and at.scope.is_complete and at.usage().has_matrices and has_letter:
        if matrix is None and (value := _spectral(at, name, subscript)):
            return value, left
        if matrix is None or not parts[1:]:
            message = f"say of which matrix, as in {name.spelling}_i(A), or declare {name.spelling} as a vector"
            raise at.refusal(message, name)
    if matrix is not None and len(parts) == 2 and not matrix.shape.is_vector and not matrix.shape.is_scalar:
        return Entry(matrix, *(index(at, part) for part in parts)), left
    is_alone = name.key not in at.usage().bare | at.usage().indexed_arrays and not name.bold
    if matrix is not None and matrix.shape.is_vector and has_letter and is_alone:
        return entry(at, Piece(matrix, name), subscript), left
    is_vector = name.bold or name.key in at.usage().indexed_arrays or (name.key == "x" and matrix is not None)
    is_vector |= counter.sign == "^" and has_subscript(left)
    is_capital = capital.key == name.key
    is_sample = name.key in {"X", "Y", "Z", *at.usage().random}
    is_observation = name.key == "X" or (is_sample and name.bold and name.key not in at.usage().bare)
    may_be_row = has_letter and len(index_parts(subscript, 1)) == 1 and (not is_capital or is_observation)
    if may_be_row and (is_vector or at.guesses_otherwise(f"each {name.key} is a vector")):
        declare_rows(at, name, None, None)
        return _member(at, name, scripts)
    if _is_step(at, counter):
        return None
    if has_letter and (not is_capital or len(parts) == 2 or is_sample):
        value = inferred(at, name, "matrix" if len(index_parts(subscript, 1)) == 2 else "vector")
        return entry(at, Piece(value, name), subscript), left
    if not has_letter and name.key in at.usage().bare | set(at.usage().indexed) and (not is_capital or parts[1:]):
        if f"{name.key}_{sy.flat(subscript)}" not in at.usage().arrays and not is_capital:
            if at.falls_back(f"{name.key} with a number is a name", 2):
                return None
            is_matrix = len(parts) == 2 == at.usage().indexed.get(name.key)
            return inferred(at, name, "matrix" if is_matrix else "vector"), scripts
    return None


def _spectral(at: Context, name: Name, subscript: Syntax) -> Expr | None:
    """The eigenvalue λᵢ or singular value σᵢ of the only matrix in the text."""
    usage = at.usage()
    capitals = [key for key in usage.bare - usage.whole - {"I", "T"} if is_capital(key)]
    if len(capitals) != 1 or name.key in usage.bare or usage.indexed_arrays or len(index_parts(subscript, 2)) != 1:
        return None
    matrix = looked_up(at, Name(name.start, name.end, capitals[0], capitals[0]))
    if matrix.shape.is_column:
        return None
    if name.key == r"\sigma":
        return None if usage.random else SingularValue(matrix, index(at, subscript))
    # Beside XᵀX they may be the eigenvalues of that product.
    is_plain = capitals[0] not in usage.arrays and at.scope.sizes.unify(*matrix.shape)
    return Eigenvalue(at.solved(matrix), index(at, subscript)) if is_plain else None


def _is_step(at: Context, counter: Script) -> bool:
    """The (t) of w⁽ᵗ⁾ tells iterates apart, where the (i) of y⁽ⁱ⁾ picks an entry."""
    return counter.sign == "^" and sy.flat(counter.argument) not in {"i", "j", *at.local}


def _diagonal_of(at: Context, name: Name, matrix: Expr) -> Expr | None:
    """The matrix whose diagonal holds the numbers wᵢ, dᵢ, λᵢ or σᵢ. It is assumed diagonal if no given speaks of it."""
    usage = at.usage()
    if name.bold or name.key in usage.bare | usage.indexed_arrays or not at.scope.is_complete:
        return None
    fact = Structure("diagonal", at.solved(matrix))
    if fact in map(at.scope.sizes.solved, at.scope.facts):
        return at.solved(matrix) if at.shape(matrix).is_square else None
    is_free = is_open(matrix) and not any(at.solved(matrix) in at.scope.sizes.solved(f).symbols for f in at.scope.facts)
    if name.key not in ("w", "d", r"\lambda", r"\sigma") or not isinstance(matrix, Symbol) or not is_free:
        return None
    if at.guesses_otherwise(f"each {name.key} is a vector") or not at.scope.sizes.unify(*matrix.shape):
        return None
    at.scope.facts.append(fact)
    at.scope.conditions.append(fact)
    return at.solved(matrix)


def _are_counts(at: Context, *scripts: Syntax) -> bool:
    """As the scripts of Cₙᵏ are, and those of C₁² or Cₖ⁻¹ are not."""
    names = [[node for node in sy.descend(script) if isinstance(node, Name)] for script in scripts]
    return all(names) and all(
        name.key in at.usage().whole or getattr(known(at, name), "integer", False) for name in chain(*names)
    )


def is_label_name(name: Name) -> bool:
    """Whether the scripts of this name cannot pick an entry, as those of w^* and w_{LS} cannot."""
    subscript = name.key.partition("_")[2]
    is_word = len(subscript) > 1 and subscript.isalpha() and subscript[0] not in "ijk"
    return "'" not in name.key and (not subscript or is_word or bool(_TAG.fullmatch(subscript)))
