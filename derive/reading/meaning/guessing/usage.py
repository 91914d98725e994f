"""What an undeclared name is likely to be, from its letter and from how the text uses it."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from derive.reading.meaning.guessing import chance
from derive.reading.meaning.state.scope import Kind
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import Name, Syntax

INDEX_LETTERS = frozenset([*"ijklmnrstpq", r"\ell", "i'", "j'", "k'"])
_VECTOR_LETTERS = frozenset([*"xyzuvw", r"\beta", r"\theta"])
_EITHER_LETTERS = frozenset([*"abefghpqrs", r"\mu", r"\epsilon", r"\delta", r"\xi", r"\phi", r"\nu"])
_LETTER = re.compile(
    r"(?:\\(?:hat|bar|tilde|dot|ddot|check|mathring|mathcal|mathbf|boldsymbol|vec|Delta)\{)*(\\?[A-Za-z]+)"
)
_SCALAR_LETTERS = (r"\lambda", r"\eta", r"\sigma")
_COUNT_LETTERS = frozenset("nmkdNMKD")
_SIZE_LETTERS = frozenset("dmpkNDKM")
_PRIMED_VECTORS = {r"\iota"} | _VECTOR_LETTERS | _EITHER_LETTERS - {*"fgh", r"\phi"}
_SCALAR_CAPITALS = frozenset("NMKDTCLRZSEJ")
_LINEAR_WORDS = ("trace", "det", "rank", "diag", "vec", "nabla", "softmax", "logsumexp", "norm", "dot", "inv", "kron")


@dataclass
class Usage:
    """Sets of keys without font."""

    has_matrices: bool = False
    """Whether there is a capital that may be one."""
    is_entrywise: bool = False
    """Whether there is a ⊙, a 𝟏 or a function such as sign, beside which |z| is taken entry by entry too."""
    arrays: set[str] = field(default_factory=set)
    """Transposed, or alone in a norm or an inner product."""
    indexed: dict[str, int] = field(default_factory=dict)
    """With how many indices."""
    indexed_arrays: set[str] = field(default_factory=set)
    """As the x of xᵢᵀ."""
    bare: set[str] = field(default_factory=set)
    """Written somewhere without a subscript."""
    coefficients: set[str] = field(default_factory=set)
    """Placed as a number is: before another factor, in a fraction, after log, or before > 0."""
    whole: set[str] = field(default_factory=set)
    counts: set[str] = field(default_factory=set)
    """Letters such as d and p that stand only where a size would, as in √d and n − p."""
    variables: set[str] = field(default_factory=set)
    """Placed where no constant is: after ∂, or in 1 − π."""
    subscripted: set[str] = field(default_factory=set)
    """As x_j is."""
    matrix_exponents: set[str] = field(default_factory=set)
    summed: set[str] = field(default_factory=set)
    """The indices of sums and products."""
    indices: set[str] = field(default_factory=set)
    """Unusual letters that are indices, as the b of [XW]_{ib}."""
    numbers: set[str] = field(default_factory=set)
    """Placed where no matrix is: alone in a logarithm, or below a fraction bar."""
    random: set[str] = field(default_factory=set)
    """The capitals that are random variables."""
    differentials: Sequence[Syntax] = ()
    """What follows each d, where there are several and each stands before something."""
    operators: dict[str, str] = field(default_factory=dict)
    """The moments that plain letters name."""
    has_query_point: bool = False
    """Whether x and xᵢ stand side by side."""
    has_definiteness: bool = False
    """Whether ⪰ or a word such as "definite" is used, so that ≥ does not stand for it."""
    counts_from_one: bool = False
    """Whether a subscript is a number, or a sum starts at 1."""
    primed: set[str] = field(default_factory=set)
    """Letters whose prime makes another name, as in k(x, x′)."""
    has_arrays: bool = False
    """Whether anything but a capital letter shows that there are vectors or matrices."""

    @property
    def is_linear(self) -> bool:
        """Whether there is any sign of vectors or matrices."""
        return self.has_matrices or self.has_arrays

    def kinds(self, name: Name, letter: str) -> dict[Kind, int]:
        """What `name` may be, likeliest first, each at its cost. `letter` is the name without its decorations."""
        key, is_capital = name.key, letter.lstrip("\\")[0].isupper()
        if key in self.whole and key not in self.arrays and key not in self.indexed:
            return {"integer": 0}
        if self.indexed.get(key, 0) > 1 or (key == "X" and key in self.indexed_arrays):
            return {"matrix": 0}
        if key in self.indexed:
            return {"vector": 0}
        if key == "Y" and self.indexed.get("y") == 1 and "y" not in self.bare | self.indexed_arrays:
            return {"vector": 0, "matrix": 1}
        if key in self.counts:
            return {"integer": 0, "matrix" if is_capital else "vector": 1}
        if key in self.random:
            is_vector = self.is_linear or key in self.arrays
            return {"vector": 0, "scalar": 1, "matrix": 1} if is_vector else {"scalar": 0, "vector": 1}
        if is_capital and key in self.numbers and key not in self.arrays and not name.bold:
            return {"scalar": 0, "matrix": 1}
        if is_capital:
            may_be_scalar = (letter in _SCALAR_CAPITALS or not self.has_arrays) and key not in self.arrays
            may_be_scalar &= not name.bold
            if may_be_scalar and key in self.coefficients:
                return {"matrix": 0, "scalar": 1, "vector": 2}
            return {"matrix": 0, "vector": 1, "scalar": 2} if may_be_scalar else {"matrix": 0, "vector": 2}
        if key in self.arrays or name.bold:
            return {"vector": 0}
        if key == "n":
            return {"integer": 0}
        if self.is_linear and key in self.coefficients and letter not in ("x", "u", "v", "w", "z"):
            return {"scalar": 0} if letter in _SCALAR_LETTERS else {"scalar": 0, "vector": 1}
        if self.is_linear and letter in _VECTOR_LETTERS:
            return {"vector": 0, "scalar": 3}
        if self.is_linear and letter in _EITHER_LETTERS:
            return {"vector": 0, "scalar": 1}
        return {"scalar": 0, "vector": 3} if self.is_linear and letter not in _SCALAR_LETTERS else {"scalar": 0}


def usage_in(roots: Iterable[Syntax]) -> Usage:
    nodes = [node for root in roots for node in sy.descend(root)]
    operators = chance.operator_letters(nodes)
    usage = Usage(random=chance.random_capitals(nodes, operators), operators=operators)
    usage.indices = _unusual_indices(nodes)
    usage.differentials = _after_each_d(nodes)
    usage.primed = {key for node in nodes for key in _primed_names(node)}
    no_matrices = {*_COUNT_LETTERS, "T", r"\mathcal{N}", r"\mathcal{L}", *usage.random, *operators}
    subscripted: set[int] = set()
    lowered: set[int] = set()
    spectral: set[int] = set()
    called: set[int] = set()
    capitals: set[str] = set()
    for node in nodes:
        match node:
            case Name(key=key):
                usage.has_arrays |= node.bold
                is_capital = letter_in(key).lstrip("\\")[0].isupper() and node.is_letter
                is_factor = id(node) not in lowered and id(node) not in called
                capitals.update([key] * (is_capital and is_factor))
                if id(node) not in subscripted and id(node) not in lowered:
                    usage.bare.add(key)
            case sy.Scripted(base=base):
                _note_scripts(usage, node, id(node) in spectral)
                if subscript := sy.script_of(node, "_") or sy.script_of(node, "digits"):
                    subscripted.add(id(base))
                    usage.counts_from_one |= sy.flat(subscript).isdigit() and isinstance(base, Name)
                    usage.counts_from_one |= sy.flat(subscript).endswith("=1")
                    lowered.update(map(id, sy.factors_of(subscript)))
                    usage.subscripted.add(f"{sy.flat(base)}_{sy.flat(subscript)}")
            case sy.Fenced(fence="‖" | "⟨", body=body):
                usage.has_arrays = True
                for item in sy.listed(body):
                    _note_array(usage, item, node.fence == "⟨" or item is body)
            case sy.Command(name="binom"):
                usage.whole.update(sy.keys_in(node))
            case sy.Command(arguments=arguments):
                usage.numbers.update(below.key for below in arguments[1:] if isinstance(below, Name))
                usage.coefficients.update(
                    part.key
                    for side in arguments
                    for part in sy.factors_of(side)
                    if isinstance(part, Name) and (part is side or side is arguments[-1])
                )
            case sy.Word(text=text):
                usage.has_arrays |= text in _LINEAR_WORDS
                usage.is_entrywise |= text in ("sign", "relu", "max")
            case sy.Numeral(bold=True, digits="1"):
                usage.is_entrywise = True
            case sy.Code(tree=tree):
                usage.has_arrays = True
                products = (
                    part for part in ast.walk(tree) if isinstance(part, ast.BinOp) and isinstance(part.op, ast.MatMult)
                )
                usage.arrays.update(getattr(side, "id", "") for part in products for side in (part.left, part.right))
            case sy.Series(signs=signs):
                _note_coefficients(usage, node)
                usage.has_query_point |= _has_query_point(node)
                spectral.update(id(head) for head, following in pairwise(node.items) if _is_spectral(head, following))
                called.update(id(head) for head, following in pairwise(node.items) if _holds_arguments(following))
                usage.has_arrays |= any(sign in ("⊙", "⊗", "⊘") for sign in signs)
                usage.is_entrywise |= "⊙" in signs
                usage.has_definiteness |= not set(signs).isdisjoint("≺⪯≻⪰")
            case sy.Property(text=text):
                usage.has_definiteness |= "definite" in text or text == "spd"
    usage.has_matrices = bool(capitals - no_matrices - usage.whole)
    usage.indexed_arrays |= {f"{key}'" for key in usage.primed & usage.indexed_arrays}
    usage.counts = _counts(usage, nodes) if usage.is_linear else set()
    if _is_e_a_residual(nodes, usage.is_linear):
        usage.arrays.add("e")
    return usage


def _after_each_d(nodes: Sequence[Syntax]) -> list[Syntax]:
    count = sum(isinstance(node, Name) and node.key == "d" for node in nodes)
    terms = (node for node in nodes if count > 1 and isinstance(node, sy.Term))
    triples = (triple for term in terms for triple in zip(term.items, term.signs[1:], term.items[1:], strict=False))
    following = [
        right
        for left, sign, right in triples
        if not sign and sy.flat(left) == "d" and isinstance(left, Name) and not left.bold
    ]
    return following if len(following) == count else []


def _counts(usage: Usage, nodes: Sequence[Syntax]) -> set[str]:
    places = {id(part) for node in nodes for place in _places_of_sizes(node) for part in _sizes_in(place)}
    letters = [node for node in nodes if isinstance(node, Name) and node.key in _SIZE_LETTERS]
    placed = {node.key for node in letters if id(node) in places}
    elsewhere = {node.key for node in letters if id(node) not in places} - (
        {*"dmN"} & usage.coefficients - usage.arrays
    )
    return placed - elsewhere - {node.key for node in letters if node.bold}


def _places_of_sizes(node: Syntax) -> Sequence[Syntax]:
    match node:
        case sy.Command(arguments=arguments):
            return [] if sy.flat(arguments[-1]) == "k" else arguments[-1:]
        case sy.Scripted(base=sy.Fenced() as base) if r"\pi" in sy.keys_in(base):
            return node.parts[1:]
        case sy.Chain(items=items):
            return [side for side in items[1:] if sy.flat(side) not in ("D", "K", "M")]
        case sy.Sum(items=items):
            return [node] if isinstance(items[0], Name) and items[0].key not in "DKM" else []
        case sy.Term(items=items, signs=signs):
            called = [right for left, right in pairwise(items) if sy.word_of(left) in ("min", "sqrt", "log")]
            return [*called, *(item for item, sign in zip(items, signs, strict=True) if sign == "/")]
    return []


def _sizes_in(node: Syntax) -> list[Syntax]:
    """The letters of a size such as 2m or n − p. Anything else has none."""
    parts = [part for part in sy.descend(node) if not isinstance(part, sy.Series | sy.Fenced | sy.Command | sy.Numeral)]
    is_size = all(isinstance(part, Name) and part.key in ("n", *_SIZE_LETTERS) for part in parts)
    return parts if is_size and not sy.flat(node).lstrip("(").startswith("1-") else []


def _is_e_a_residual(nodes: Sequence[Syntax], is_linear: bool) -> bool:
    """Euler's number is no term beside vectors, and a basis vector is not squared, nor written beside a plain e."""
    count = sum(isinstance(node, Name) and node.key == "e" for node in nodes)
    if not count:
        return False
    terms = (term for node in nodes if isinstance(node, sy.Sum | sy.Chain) for term in node.items)
    scripted = [node for node in nodes if isinstance(node, sy.Scripted) and sy.flat(node.base) == "e"]
    indexed = [node for node in scripted if sy.script_of(node, "_")]
    if not indexed:
        return is_linear and not scripted and any(sy.flat(term) == "e" for term in terms)
    return count > len(scripted) or any(sy.without_power(node, "2") is not node for node in indexed)


def letter_in(spelling: str) -> str:
    match = _LETTER.match(spelling)
    return match[1] if match else spelling


def is_transposition(script: sy.Script) -> bool:
    return script.sign == ".'" or (script.sign == "^" and sy.flat(script.argument) in ("T", "⊤", "H"))


def index_letters(subscript: Syntax) -> list[str]:
    """The letters of a subscript such as ij or i+1 that are usual for indices."""
    return [key for key in sy.keys_in(subscript) if key in INDEX_LETTERS]


def _unusual_indices(nodes: Sequence[Syntax]) -> set[str]:
    """Small letters that stand only in subscripts, and somewhere beside i or j, or below e or round brackets."""
    subscripts = [sy.factors_of(script) for node in nodes if (script := sy.script_of(node, "_"))]
    pairs = [pair for pair in subscripts if len(pair) == 2 and all(isinstance(part, Name) for part in pair)]
    beside = {sy.flat(part) for pair in pairs if {"i", "j"} & set(map(sy.flat, pair)) for part in pair}
    scripted = (node for node in nodes if isinstance(node, sy.Scripted))
    pickers = (node for node in scripted if sy.flat(node.base) == "e" or getattr(node.base, "fence", "") in ("(", "["))
    beside |= {subscript.key for node in pickers if isinstance(subscript := sy.script_of(node, "_"), Name)}
    lowered = {id(part) for factors in subscripts for part in factors}
    lowered |= {id(factors[0].parts[0]) for factors in subscripts if isinstance(factors[0], sy.Chain)}
    elsewhere = {node.key for node in nodes if isinstance(node, Name) and id(node) not in lowered}
    return {key for key in beside - elsewhere if key.islower() and len(key) == 1}


def _primed_names(node: Syntax) -> Iterator[str]:
    """Places where x′ is no transpose: x′ᵀ, xᵀx′, x − x′, ⟨x, x′⟩ and f(x′)."""
    places: list[Syntax] = []
    if isinstance(node, sy.Scripted) and node.scripts[1:] and is_transposition(node.scripts[1]):
        places = [node]
    elif isinstance(node, sy.Sum) and node.signs == ("", "-"):
        places = [*node.items] if len({sy.flat(sy.unscripted(item)[0]) for item in node.items}) == 1 else []
    elif isinstance(node, sy.Fenced) and node.fence == "⟨":
        places = [*sy.listed(node.body)]
    elif isinstance(node, sy.Term):
        for left, right in pairwise(node.items):
            (head, scripts), inside = sy.unscripted(left), sy.unscripted(right)[0]
            if isinstance(head, Name) and isinstance(inside, sy.Fenced) and inside.fence == "(":
                places += sy.listed(inside.body)
            elif any(map(is_transposition, scripts)) and sy.flat(head) == sy.flat(inside):
                places.append(right)
    for base, scripts in map(sy.unscripted, places):
        if isinstance(base, Name) and base.key.islower() and any(script.sign == "'" for script in scripts[:2]):
            yield base.key


def _is_inner_product(node: Syntax) -> bool:
    (first, scripts), *rest = map(sy.unscripted, sy.factors_of(node))
    are_small = all(isinstance(base, Name) and base.key.islower() for base in (first, *(base for base, _ in rest)))
    return len(rest) == 1 and are_small and any(map(is_transposition, scripts))


def _note_array(usage: Usage, node: Syntax, surely: bool = True) -> None:
    base, scripts = sy.unscripted(node)
    if isinstance(node, sy.Sum):
        for term in node.items if not any(map(_is_inner_product, node.items)) else ():
            _note_array(usage, term)
    elif surely and isinstance(base, Name):
        subscript = sy.script_of(node, "_") or sy.script_of(node, "digits")
        raised = sy.script_of(node, "^")
        counter = raised if isinstance(raised, sy.Fenced) else subscript
        if counter and index_letters(counter):
            usage.indexed_arrays.add(base.key)
        usage.arrays.add(f"{base.key}_{sy.flat(subscript)}" if subscript else base.key)
        usage.arrays.update([f"{base.key}^*"] * any(sy.is_mark(script.argument, "*") for script in scripts))


def _note_coefficients(usage: Usage, node: sy.Series) -> None:
    for (left, right), sign in zip(pairwise(node.items), node.signs[1:], strict=True):
        is_before = isinstance(node, sy.Term) and sign in ("", "*") and not sy.word_of(right)
        if isinstance(left, Name) and (is_before or (sign == ">" and sy.flat(right) == "0")):
            usage.coefficients.add(left.key)
        is_matrix = isinstance(left, Name) and left.key.isupper() and left.key not in _SCALAR_CAPITALS
        is_after = is_before and (is_matrix or any(map(is_transposition, sy.unscripted(left)[1])))
        if is_after and isinstance(right, sy.Scripted) and sy.flat(right.base) in ("x", "z", "u", "v"):
            _note_array(usage, right)
        if isinstance(right, Name) and (sign == "/" or sy.word_of(left) == "log"):
            usage.coefficients.add(right.key)
            usage.numbers.update([right.key] * (right is node.items[-1]))
        if sy.word_of(left) in ("sin", "cos", "tan") and sy.flat(right).strip("()") == r"\theta":
            usage.coefficients.add(r"\theta")
        if isinstance(right, Name) and (sy.word_of(left) == "partial" or _is_probability(node, right)):
            usage.variables.add(right.key)
        if sign == "⊥":
            _note_array(usage, left)
            _note_array(usage, right)


def _is_probability(node: sy.Series, name: Name) -> bool:
    return name.key == r"\pi" and sy.flat(node).replace("≤", "<") in (r"1-\pi", r"0<\pi<1")


def _is_spectral(head: Syntax, following: Syntax) -> bool:
    """λᵢ(A) is an eigenvalue, and no entry of a vector λ."""
    letter, brackets = sy.unscripted(head)[0], sy.unscripted(following)[0]
    if not (isinstance(letter, Name) and letter.key in (r"\lambda", r"\sigma") and isinstance(brackets, sy.Fenced)):
        return False
    return any(key.lstrip("\\")[0].isupper() for key in sy.keys_in(brackets))


def _has_query_point(node: sy.Series) -> bool:
    points = [scripts for base, scripts in map(sy.unscripted, node.items) if getattr(base, "key", "") == "x"]
    is_whole = any(all(map(is_transposition, scripts)) for scripts in points)
    is_counted = any(index_letters(script.argument) for scripts in points for script in scripts)
    return is_whole and is_counted and not isinstance(node, sy.Chain)


def _holds_arguments(node: Syntax) -> bool:
    return isinstance(node, sy.Fenced) and node.fence == "(" and isinstance(node.body, sy.Listing)


def _runs_over_indices(head: sy.Scripted) -> bool:
    limits = sy.script_of(head, "_")
    is_counted = limits is not None and bool({"i", "j"} & set(sy.keys_in(limits)[:1]))
    return sy.word_of(head) in ("sum", "prod") or (sy.word_of(head) in ("max", "min") and is_counted)


def _is_sized(base: Syntax, script: sy.Script) -> bool:
    return sy.flat(base) in ("I", "1") and not any(isinstance(part, sy.Chain) for part in sy.descend(script.argument))


def _note_scripts(usage: Usage, node: sy.Scripted, is_spectral: bool) -> None:
    base = node.base
    for script in node.scripts:
        keys = sy.keys_in(script.argument)
        is_primed = script.sign == "'" and isinstance(base, Name) and base.key in {*_PRIMED_VECTORS, "X"}
        is_power = (
            keys == ["T"] and "T" in usage.whole and sy.flat(base) not in _PRIMED_VECTORS and sy.flat(base).islower()
        )
        if (is_primed or is_transposition(script)) and not (is_power or isinstance(base, sy.Word | sy.Mark)):
            usage.has_arrays = True
            inside = base.body if isinstance(base, sy.Fenced) else node
            _note_array(usage, inside, inside is node or isinstance(inside, sy.Scripted))
        elif script.sign == "!":
            usage.whole.update(sy.keys_in(base))
        elif _runs_over_indices(node) or sy.is_mark(base, "R") or _is_sized(base, script):
            usage.whole.update(keys)
            usage.summed.update(keys[:1] if script.sign == "_" and isinstance(base, sy.Word) else ())
        elif script.sign == "^":
            usage.whole.update(_COUNT_LETTERS.union("T" * isinstance(script.argument, sy.Sum)).intersection(keys))
            if any(key.isupper() for key in sy.keys_in(base)[:1]):
                usage.matrix_exponents.update(keys)
                usage.whole.update({"i", "j"}.intersection(keys))
        elif script.sign == "_" and isinstance(base, Name) and (letters := index_letters(script.argument)):
            if isinstance(script.argument, sy.Chain):
                continue
            count = len(sy.listed(script.argument)) * len(sy.factors_of(script.argument))
            usage.whole.update(letters)
            if not is_spectral:
                usage.indexed[base.key] = max(count, usage.indexed.get(base.key, 0))
        if isinstance(base, sy.Fenced) and isinstance(script.argument, Name):
            usage.coefficients.add(script.argument.key)
