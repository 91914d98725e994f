"""The givens, in any order: first the declarations, then the definitions, then the facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive.expr import SCALAR, Shape, Size, Symbol
from derive.reading.meaning.claims import facts, moments
from derive.reading.meaning.claims.declarations import declare, declare_function, indices_of, name_of, space_of
from derive.reading.meaning.claims.relations import after_plus_minus, described, shared_subjects
from derive.reading.meaning.guessing.letters import INDEX_LETTERS
from derive.reading.meaning.names import families, indexing, subscripts
from derive.reading.meaning.names.definitions import declared_parameter, value_of
from derive.reading.meaning.names.symbols import letter_of, size_of
from derive.reading.meaning.state.context import Context
from derive.reading.meaning.state.scope import Definition, Signature, key_of
from derive.reading.text import syntax as sy
from derive.reading.text.scanner import LONE_DELTA
from derive.reading.text.syntax import Name, Source, Syntax

_HEADS = re.compile(r"(?:^|[;,])\s*((?:\w+\s*,\s*)*\w+)\s*(?:\([\w\s,;\\{}]*\))?\s*(?::|\\in\b|∈|in\s)")
_LETTERS = re.compile(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z])")


class Clause(NamedTuple):
    """One thing that is given, and the "for all i" that may follow it."""

    source: Source
    node: Syntax
    ranges: tuple[Syntax, ...] = ()


def names_in(texts: Sequence[str]) -> frozenset[str]:
    """The letters that the givens use, and the longer names that they declare: "loss", or "_LS" for w_LS."""
    names = {letter for text in texts for letter in _LETTERS.findall(text)}
    names |= {r"\Delta" for text in texts if LONE_DELTA.search(text)}
    heads = [head for text in texts for found in _HEADS.findall(text[:500]) for head in re.findall(r"\w+", found)]
    for head in heads:
        word, _, subscript = head.partition("_")
        word = word.rstrip("0123456789")
        if word.isalpha() and (len(word) > 2 or not all(letter in names for letter in word)):
            names.add(word)
        if subscript.isalpha():
            names.add(f"_{subscript}")
    return frozenset(names)


def clauses_of(source: Source, node: Syntax) -> Iterator[Clause]:
    if not isinstance(node, sy.Listing) or {"⟹", "⟸", "⟺", "s.t."} & set(node.signs):
        yield from (Clause(source, part) for part in _declarations_apart(node))
        return
    for part in with_implied_for(node).split("where", ";"):
        if isinstance(part, sy.Listing) and "for" in part.signs:
            place = part.signs.index("for")
            yield from (Clause(source, item, part.items[place:]) for item in shared_subjects(part.items[:place]))
        else:
            items = shared_subjects(part.items) if isinstance(part, sy.Listing) else [part]
            yield from _with_dots(source, items)


def _declarations_apart(node: Syntax) -> list[Syntax]:
    """`A = Aᵀ ∈ ℝⁿˣⁿ` and `0 ≺ A ∈ ℝⁿˣⁿ` each declare a name and state a relation."""
    if isinstance(node, sy.Term) and isinstance(node.items[1], sy.Property) and described(rest := node.cut(1))[0]:
        return (
            [sy.Chain(node.start, node.end, (node.items[0], rest), ("", ":"))] if "matrix" in sy.flat(rest) else [node]
        )
    if not (isinstance(node, sy.Chain) and node.items[2:] and node.signs.count("∈") == 1):
        return [node]
    place = node.signs.index("∈")
    subject = next((side for side in node.items[:place] if name_of(side)), node.items[0])
    items, signs = node.items[:place] + node.items[place + 1 :], node.signs[:place] + node.signs[place + 1 :]
    return [replace(node, items=(subject, node.items[place]), signs=("", "∈")), replace(node, items=items, signs=signs)]


def with_implied_for(node: sy.Listing) -> sy.Listing:
    """A closing `i = 1, …, n` is a range, with or without the word "for"."""
    for place, item in enumerate(node.items[1:-2], 1):
        is_start = isinstance(item, sy.Chain) and item.signs == ("", "=") and sy.flat(item.items[0]) in INDEX_LETTERS
        if is_start and sy.is_mark(node.items[-2], "…") and "for" not in node.signs:
            return replace(node, signs=(*node.signs[:place], "for", *node.signs[place + 1 :]))
    return node


def _with_dots(source: Source, items: Sequence[Syntax]) -> Iterator[Clause]:
    """`x_1, …, x_n ∈ ℝᵈ` is `x_i ∈ ℝᵈ` for i from 1 to n."""
    subjects = [item.items[0] if isinstance(item, sy.Chain | sy.Term) else item for item in items]
    dots = next((place for place, subject in enumerate(subjects[1:-1], 1) if sy.is_mark(subject, "…")), 0)
    last = items[dots + 1] if dots else None
    if not (isinstance(last, sy.Chain | sy.Term) and isinstance(member := last.items[0], sy.Scripted)):
        yield from (Clause(source, item) for item in items)
        return
    first = dots
    while first and sy.flat(sy.unscripted(subjects[first - 1])[0]) == sy.flat(member.base):
        first -= 1
    letter = Name(member.start, member.end, "i", "i")
    family = replace(member, scripts=(sy.Script("_", letter, member.end),))
    one = sy.script_of(subjects[first], "_") or letter
    span = sy.Chain(member.start, member.end, (one, letter, member.scripts[0].argument), ("", "≤", "≤"))
    yield from (Clause(source, item) for item in items[:first])
    yield Clause(source, replace(last, items=(family, *last.items[1:])), (span,))
    yield from _with_dots(source, items[dots + 2 :])


def take_givens(at: Context, givens: Sequence[Clause], conditions: Sequence[Clause] = ()) -> None:
    """Add these givens to the scope, and the conditions that the claim brings."""
    clauses = [*givens, *conditions]
    letters = _family_letters(at, clauses)
    rest = [clause for clause in clauses if not _define(_in(at, clause), clause, clauses, explicit=True)]
    # A family such as xᵢ looks for its matrix, so it is declared after the plain names.
    ordered = sorted(rest, key=lambda clause: any(indices_of(part, letters) for part in clause.node.parts[:1]))
    declared = {id(clause) for clause in ordered if _declare(_in(at, clause), clause, letters)}
    stated = [c for c in rest if id(c) in declared or not _define(_in(at, c), c, clauses, explicit=False)]
    for (key, count), family in list(at.scope.families.items()):
        value = at.scope.values.get(key)
        if isinstance(family, Definition) and value is not None and not value.shape.is_scalar and not family.parameters:
            if (count == 1) == value.shape.is_column and (table := families.as_table(at, family, value.shape)):
                at.scope.values[key] = table
    for key in list(at.scope.definitions):
        if definition := at.scope.definitions.get(key):
            value_of(replace(at, source=definition.source), key, definition.name)
    for clause in sorted(stated, key=lambda clause: moments.turn_of(clause.node)):
        count = len(at.scope.facts)
        facts.state(_in(at, clause), clause.node, clause.ranges, id(clause) in declared, letters)
        if clause in conditions:
            name = name_of(clause.node.parts[0]) if id(clause) in declared else None
            symbol = name and at.scope.values.get(key_of(name))
            at.scope.conditions += [*([symbol] if isinstance(symbol, Symbol) else []), *at.scope.facts[count:]]
    moments.require_complete(at)
    at.scope.is_complete = True
    _try_functions(at)


def _in(at: Context, clause: Clause) -> Context:
    return Context(clause.source, at.scope, at.choices, at.usage)


def _family_letters(at: Context, clauses: Sequence[Clause]) -> frozenset[str]:
    """xᵢ and xⱼ are always members of a family. So is xₙ, where some sum runs over n."""
    has_other = any(indices_of(part, INDEX_LETTERS - set("ij")) for clause in clauses for part in clause.node.parts[:1])
    return frozenset("ij").union(at.usage().summed if has_other else ())


def _try_functions(at: Context) -> None:
    """A fault in a definition is reported even where the claim does not use it."""
    for function in (*at.scope.functions.values(), *at.scope.families.values()):
        if isinstance(function, Definition) and all(declared_parameter(at, name) for name in function.parameters):
            inside = replace(at, source=function.source)
            families.general_value(inside, function)


def _declare(at: Context, clause: Clause, letters: frozenset[str]) -> bool:
    node = clause.node
    subject, words = described(node)
    if subject and words and (name := name_of(subject)) and at.key(name) is None:
        for word in words:
            if word.text in ("scalar", "integer"):
                declare(at, subject, SCALAR, word.text == "integer", letters)
        return False
    if not isinstance(node, sy.Chain) or node.signs[1] not in ("∈", ":") or subject:
        return False
    subject, space = node.items[0], facts.space_and_words(node.items[1])[0]
    if node.signs[1:] == (":", "→"):
        declare_function(at, *node.items)
        return True
    is_set = sy.flat(sy.unscripted(space)[0]) in ("R", "N", "Z") or isinstance(sy.unscripted(space)[0], sy.Mark)
    is_set |= node.signs[1] == "∈" and sy.flat(sy.unscripted(space)[0]) == "S"
    if node.signs[1:] == (":",) and not (is_set and (isinstance(space, sy.Scripted | sy.Mark))):
        if isinstance(space, Name) and not space.is_letter and ":" not in at.text_of(node):
            raise at.refusal(f"the word {space.key} is not known", space)
        shape, whole = Shape(*indexing.dimensions(at, space)), False
    elif len(node.items) == 2 and (is_set or (isinstance(sy.unscripted(space)[0], sy.Fenced) and name_of(subject))):
        shape, whole = space_of(at, space)
        if not is_set and shape.is_scalar and not whole and at.key(name_of(subject) or Name(0, 0, "", "")):
            return True
    else:
        return False
    declare(at, subject, shape, whole, letters, _count(at, clause))
    return True


def _count(at: Context, clause: Clause) -> Size | None:
    """The n of "for i = 1, …, n"."""
    if not clause.ranges:
        return None
    last = clause.ranges[-1]
    end = last.items[-1] if isinstance(last, sy.Chain) and last.signs[1:] == ("≤", "≤") else last
    return size_of(at, end) if end is not last or any(sy.is_mark(part, "…") for part in clause.ranges) else None


def _define(at: Context, clause: Clause, others: Sequence[Clause], *, explicit: bool) -> bool:
    """Record a definition. Without :=, only a name that nothing else has declared can be defined."""
    node = clause.node
    if not isinstance(node, sy.Chain) or len(node.items) != 2:
        return False
    is_size = node.signs[1] == "=" and _is_size_equation(node, others)
    if (node.signs[1] != (":=" if explicit else "=")) and not (explicit and is_size):
        return False
    definition = _definition(at, *node.items)
    if definition is None:
        if explicit and not is_size:
            raise at.refusal("only a name, or a function of names, can be defined", node.items[0])
        return False
    if is_size:
        size_of(at, definition.body)
    name, count = definition.name, len(definition.indices)
    is_taken = (key_of(name), count) in at.scope.families if count else _is_defined(at, key_of(name))
    is_taken |= not explicit and after_plus_minus(definition.body) is not None
    if not explicit and (is_taken or _is_power(at, *node.items) or _is_known(at, definition, others, clause)):
        return False
    if is_taken:
        raise at.refusal(f"{name.spelling} is defined twice", node.items[0])
    if count:
        at.scope.families[key_of(name), count] = definition
    else:
        (at.scope.functions if definition.parameters else at.scope.definitions)[key_of(name)] = definition
    return True


def _is_defined(at: Context, key: str) -> bool:
    return key in at.scope.definitions or isinstance(at.scope.functions.get(key), Definition)


def _is_size_equation(node: sy.Chain, others: Sequence[Clause]) -> bool:
    """n = d, or p = d + 1, between sizes. Shapes can use it only if one size is put in for the other."""
    if not isinstance(node.items[0], Name) or node.items[0].key in sy.keys_in(node.items[1]):
        return False
    spaces = [c.node.items[1] for c in others if isinstance(c.node, sy.Chain) and c.node.signs[1] in ("∈", ":")]
    sizes = {key for space in spaces if not isinstance(space, sy.Fenced) for key in sy.keys_in(space)}
    is_plain = all(isinstance(part, Name | sy.Numeral | sy.Sum | sy.Term) for part in sy.descend(node.items[1]))
    return is_plain and set(sy.keys_in(node)) <= sizes


def _is_power(at: Context, head: Syntax, body: Syntax) -> bool:
    """The left side of eᵗ = 2 or Aᵏ = 0 is a power, and that of x^{k+1} = xᵏ − g or w^{LS} = X⁺y a name."""
    base, exponent = sy.unscripted(head)[0], sy.script_of(head, "^")
    if exponent is None or subscripts.is_label(exponent) or not isinstance(base, Name) or sy.is_mark(exponent, "+"):
        return False
    if base.key == "e" or not set(sy.keys_in(body)) - {"I"} or not sy.flat(exponent).replace("+", "").isalnum():
        return True
    is_update = any(isinstance(part, sy.Scripted) and sy.flat(part.base) == base.key for part in sy.descend(body))
    return not is_update and at.key(base) is not None and sy.flat(exponent).islower() and len(sy.flat(exponent)) == 1


def _is_known(at: Context, definition: Definition, others: Sequence[Clause], clause: Clause) -> bool:
    name = definition.name
    letter = name.key.split("_")[0].split("^")[0].rstrip("'")
    declared = at.scope.values.get(at.key(name) or "")
    is_family = declared is not None and len(definition.indices) == 1 and not declared.shape.is_vector
    if at.key(name) and not isinstance(at.scope.functions.get(key_of(name)), Signature):
        return not is_family
    nodes = list(sy.descend(definition.body))
    subscripted = {node.base: sy.script_of(node, "_") for node in nodes if isinstance(node, sy.Scripted)}
    own = [subscripted.get(node) for node in nodes if isinstance(node, Name) and node.key == name.key]
    if any(mark is None or not (definition.parameters or sy.flat(mark) == "0") for mark in own):
        return True
    if letter != name.key and not definition.indices and at.key(replace(name, key=letter)) and name.key[-1] != "0":
        return not subscripts.is_label_name(name)
    earlier = [d for d in at.scope.definitions.values() if name.key in sy.keys_in(d.body)]
    is_moment = name.key == "E" and not {part.key for part in definition.parameters} & _reached(definition.body, others)
    return name.key == "I" or is_moment or any(d.name.key in sy.keys_in(definition.body) for d in earlier)


def _reached(body: Syntax, clauses: Sequence[Clause]) -> set[str]:
    """The names in `body`, and in what the givens set those equal to."""
    keys = set(sy.keys_in(body))
    equations = (c.node for c in clauses if isinstance(c.node, sy.Chain) and c.node.signs[1] in ("=", ":="))
    return keys.union(*(sy.keys_in(node.items[1]) for node in equations if keys & set(sy.keys_in(node.items[0])[:1])))


def _definition(at: Context, head: Syntax, body: Syntax) -> Definition | None:
    parts = sy.factors_of(head)
    parameters: list[Name] = []
    squared: list[str] = []
    if len(parts) == 2 and isinstance(parts[1], sy.Fenced) and parts[1].fence == "(":
        listing = parts[1].body
        written = listing.items if isinstance(listing, sy.Listing) else (listing,)
        roots = [sy.without_power(part, "2") for part in written]
        parameters = [name for part in roots if (name := name_of(part))]
        squared = [name.key for name, root, part in zip(parameters, roots, written, strict=False) if root is not part]
        if len({name.key for name in parameters}) != len(written) or any(r"\sigma" not in key for key in squared):
            return None
    elif len(parts) > 1:
        return None
    keys = sy.keys_in(body)
    used = INDEX_LETTERS.union(at.usage().indices if "e" in keys and sy.script_of(head, "_") else ()).intersection(keys)
    if family := indices_of(parts[0], used):
        others = [index for index in family[1] if index.key not in "ij"]
        if not any(_are_steps(family[0], i, body) or at.falls_back(f"{i.key} only tells names apart") for i in others):
            return Definition(*family, tuple(parameters), body, at.source)
    name = name_of(parts[0]) or _variance_name(at, parts[0], body)
    return Definition(name, (), tuple(parameters), body, at.source, frozenset(squared)) if name else None


def _variance_name(at: Context, head: Syntax, body: Syntax) -> Name | None:
    """σ̂² or s², as one name."""
    root = name_of(sy.without_power(head, "2"))
    if root is None or letter_of(root) not in (r"\sigma", "s") or at.key(root) or root.key in sy.keys_in(body):
        return None
    return replace(root, key=f"{root.key}^2", spelling=f"{root.spelling}^2")


def _are_steps(name: Name, index: Name, body: Syntax) -> bool:
    """As in w_k := w_{k-1} - … and K_k := P_k H_kᵀ …, where the subscripts only tell names apart."""
    scripted = (node for node in sy.descend(body) if isinstance(node, sy.Scripted) and isinstance(node.base, Name))
    marks = (sy.script_of(node, "_") for node in scripted if letter_of(node.base).lstrip("\\")[0].isupper())  # type: ignore[arg-type]
    is_on_matrix = any(
        mark and sy.keys_in(mark)[-1:] == [index.key] and not isinstance(mark, sy.Listing | sy.Term) for mark in marks
    )
    return is_on_matrix or name.key in sy.keys_in(body)
