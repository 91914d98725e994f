"""Letters such as d and p that stand only where a size would, as in √d and n − p."""

from collections.abc import Sequence
from itertools import pairwise

from derive.reading.meaning.guessing.letters import SIZE_LETTERS
from derive.reading.text import syntax as sy
from derive.reading.text.syntax import Name, Syntax


def count_letters(nodes: Sequence[Syntax], factors: set[str]) -> set[str]:
    """`factors` are the names that stand as coefficients, which a d, an m or an N may do and still be a size."""
    places = {id(part) for node in nodes for place in _places_of_sizes(node) for part in _sizes_in(place)}
    letters = [node for node in nodes if isinstance(node, Name) and node.key in SIZE_LETTERS]
    placed = {node.key for node in letters if id(node) in places}
    elsewhere = {node.key for node in letters if id(node) not in places} - ({*"dmN"} & factors)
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
    is_size = all(isinstance(part, Name) and part.key in ("n", *SIZE_LETTERS) for part in parts)
    return parts if is_size and not sy.flat(node).lstrip("(").startswith("1-") else []
