"""What the words round a name say of it: "an n × p matrix X", "let A be symmetric"."""

import re
from typing import NamedTuple

from derive.lint.following.places import INLINE, Place

_SIZE = r"\(?(?:\d+|\d?\\?[A-Za-z](?:_(?:[\w*]|\{[\w*\\{} ]+\}))?(?: ?[+-] ?\w)?)\)?"
_SIZES = re.compile(rf"\(?({_SIZE}) ?(?:\\times|×) ?({_SIZE})\)?")
_OTHER_NAMES = r"(?:\s*(?:,|and|, and)\s*⟦\d+⟧)*"
_VERB = re.compile(
    rf"{_OTHER_NAMES}(?:\s*(?:is|are|be|denotes?|represents?|has|have|to be)\s|,\s(?=(?:an?|the)\s))(?P<phrase>.*)"
)
_VERBLESS = re.compile(r" (?P<phrase>(?:an?|the|symmetric|positive|invertible|non-?singular|orthogonal|diagonal)\b.*)")
"""As in "let X be an n × p matrix and Ω a symmetric matrix", or "with A invertible"."""
_BEFORE_VERBLESS = re.compile(r"(?:\band|,|\b[Ww]ith|\b[Ff]or) $")
_ABOUT_OTHERS = re.compile(r"(?:matrix|vector|scalar|integer) ⟦|s\b(?<!rows)(?<!columns)")
"""In "for n the vector x" and "N positive numbers", the words are not about the name before them."""
_PHRASE_END = re.compile(
    r"[.;:(\n¤§]|,(?! (?:symmetric|positive|invertible|idempotent))"
    r"|\b(?:where|then|such|whose|that|which|so|if|iff|for|to|from|in|on|at|we|when|while|since|because|as|or|but)\b"
    r"|\bby\b(?! ⟦|.\w+ matri)|\b(?:containing|given|defined|is|are)\b|\band (?=⟦|let\b|the\b|an?\b|that\b)"
    r"|\b(?:of|with)\b(?! (?:size|dim|shape|length|order|full|orthonormal|linearly|⟦\d+⟧ rows))"
)
_NOUN_PHRASE = re.compile(
    r"(?P<phrase>(?:\b(?:an?|the|any|every|each|all|some|two|for|given)\s)"
    r"(?:(?!\b(?:an?|the|of|and|by|is|to|with|in|for)\s)(?:⟦\d+⟧(?:[ -]by[ -]⟦\d+⟧)?|[a-z\d×]*)[ ,-]{1,2}){0,7}"
    r"(?:matrix|matrices|vectors?|scalars?|integers?))\s+(?:⟦\d+⟧\s*(?:,|and|, and)\s*)*$"
)
_OF_MATRICES = {
    "symmetric": r"(?<!skew.)(?<!anti.)\bsymmetric|(?<!cross.)(?:covariance|precision|gram|hessian) matri",
    "skew-symmetric": r"(?:skew|anti).symmetric",
    "positive definite": r"positive.definite",
    "positive semidefinite": r"positive.semi.?definite|non.?negative.definite|\bpsd\b",
    "diagonal": r"(?<!block.)(?<!upper.)(?<!lower.)\bdiagonal(?: matri| *$| and)",
    "upper triangular": r"upper.triangular",
    "lower triangular": r"lower.triangular",
    "orthogonal": r"(?:orthogonal|orthonormal|unitary)(?! proj)|orthonormal columns",
    "idempotent": r"idempotent|(?<!orthogonal )projection matri",
    "orthogonal projection": r"orthogonal proj",
    "invertible": r"invertible|non.?singular",
    "full column rank": r"full.col\w*.rank|independent columns",
    "full row rank": r"full.row.rank|independent rows",
    "full rank": r"full.rank",
    "square": r"\bsquare\b(?! root)",
}
_OF_OTHERS = {"nonzero": r"non.?zero", "unit": r"unit (?:vector|length|norm)", "positive": r"positive(?!.(?:semi|def))"}
_AFTER_PREPOSITION = re.compile(r"\b(?:of|in|on|by|to|with|between|from)\s+(?:the\s+)?(?:\w+\s+)?$")
_ADJECTIVE = re.compile(r"\b(?:an?|any|every|each|all|for) (non-?zero|positive)\s+$")
_SIZE_IN_BRACKETS = re.compile(rf"\s*\(({INLINE})\)")
_OF_SIZE = re.compile(r" (?:of|with) (?:size|dimensions?|shape|length) ⟦\d+⟧")
_NEGATION = re.compile(r"\b(?:not|except|non-s|no)\b")
_INDEFINITE = re.compile(r"(?:^|; )(?:an?|any|every|some)\s")
_OTHER_OBJECT = re.compile(r"\b(?:function|valued|space|field|tensor|complex)\b")
_ONE_BY_ANOTHER = re.compile(rf"{INLINE}[ -]?(?:by|x|×)[ -]?{INLINE}")
_IN_WORDS = re.compile(r"\b(\d+|[a-z])(?: ?[x×] ?|[ -]by[ -])(\d+|[a-z]) matri")
_ROWS_AND_COLUMNS = re.compile(
    rf" (?:has|is an? (?:\w+ )?matrix (?:with|of)) {INLINE} rows\b[^.⟦]*and {INLINE} columns"
)
_VECTOR_AFTER_LENGTH = re.compile(r"[ -]?(?:dim\w* (?:\w+ )?)?(?:column |row )?vector")
_VECTOR_BEFORE_LENGTH = re.compile(r"vectors? \w+ (?:length|size|dimension) $")


class Description(NamedTuple):
    sizes: str = ""
    r"""As in `n \times p` or `n`."""
    kind: str = ""
    """Scalar, integer, vector, row or matrix."""
    properties: tuple[str, ...] = ()
    is_new: bool = False
    """Introduced with "a" or "any", so it is not the thing that had this name before."""


def description_at(place: Place, is_capital: bool) -> Description:
    """What the prose says of the name that is, or that opens, this formula."""
    before = _NOUN_PHRASE.search(place.before[-120:].lower())
    verb = _VERB.match(place.after.lower())
    phrases = [before["phrase"]] if before else []
    # In "the rank of X is n", the verb is not about X.
    if verb and not _AFTER_PREPOSITION.search(place.before):
        phrases.append(_first_phrase(verb))
    elif (verbless := _VERBLESS.match(place.after.lower())) and _BEFORE_VERBLESS.search(place.before):
        phrases += [] if _ABOUT_OTHERS.search(_first_phrase(verbless)) else [_first_phrase(verbless)]
    if adjective := _ADJECTIVE.search(place.before):
        phrases.append(adjective[1])
    if bracket := _SIZE_IN_BRACKETS.match(place.after):
        phrases.append(bracket[1])
    if before and (size := _OF_SIZE.match(place.after)):
        phrases[0] += size[0]
    phrase = " ; ".join(part for part in phrases if not _NEGATION.search(part))
    table = _OF_MATRICES if is_capital else _OF_OTHERS
    properties = tuple(word for word, pattern in table.items() if re.search(pattern, phrase))
    kind = _kind(phrase)
    is_new = bool(_INDEFINITE.search(phrase)) and bool(kind)
    return Description(_sizes(place, phrase, kind), kind, properties, is_new)


def _first_phrase(found: re.Match[str]) -> str:
    return _PHRASE_END.split(found["phrase"].replace("(column)", "column"))[0].strip()


def _kind(phrase: str) -> str:
    if _OTHER_OBJECT.search(phrase):
        return ""
    kinds = {
        "row": r"\brow.vector",
        "vector": r"\bvectors?\b",
        "matrix": r"\bmatri(?:x|ces)\b",
        "integer": r"\bintegers?\b",
        "scalar": r"\b(?:scalars?|real numbers?)(?: ;|$)",
    }
    return next((kind for kind, pattern in kinds.items() if re.search(pattern, phrase)), "")


def _sizes(place: Place, phrase: str, kind: str) -> str:
    def text(number: str) -> str:
        return place.document[int(number)].text

    by = _ONE_BY_ANOTHER.search(phrase) or _ROWS_AND_COLUMNS.match(place.after)
    if by and (sizes := two_sizes(rf"{text(by[1])} \times {text(by[2])}")):
        return sizes
    if words := _IN_WORDS.search(phrase):
        # The phrase is in lower case, and N is not n.
        written = re.findall(rf"(?i)\b({words[1]})\W*(?:x|×|by)\W*({words[2]}) matri", place.before + place.after)
        return two_sizes(r" \times ".join(written[0])) if written else ""
    for found in re.finditer(INLINE, phrase):
        if sizes := two_sizes(text(found[1])):
            return sizes
        is_length = _VECTOR_AFTER_LENGTH.match(phrase[found.end() :])
        is_length = is_length or _VECTOR_BEFORE_LENGTH.search(phrase[: found.start()])
        if is_length and re.fullmatch(_SIZE, text(found[1])):
            return r"1 \times " * (kind == "row") + _balanced(text(found[1]))
    return ""


def two_sizes(text: str) -> str:
    """The text as the exponent of ℝ, if it is like n × p."""
    sizes = _SIZES.fullmatch(text)
    return rf"{_balanced(sizes[1])} \times {_balanced(sizes[2])}" if sizes else ""


def _balanced(size: str) -> str:
    size = size.strip("()")
    return f"({size})" if re.search(r"[+-]", size) else size
