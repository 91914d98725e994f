"""What stands apart, in brackets, at the end of a line: an equation's number, a title or a condition."""

import re

from derive.reading.text.arguments import refusal
from derive.reading.text.scanner import Token

_NUMBER = re.compile(r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?|\*+|[ivx]+")
_CONDITION = re.compile(r"\b(?:assum|suppos|unless|under|only|except|since|because)", re.IGNORECASE)


def with_remarks(text: str, tokens: list[Token]) -> list[Token]:
    """The tokens without the numbers, and with the conditions moved to the end, after "where"."""
    out: list[Token] = []
    conditions: list[Token] = []
    place = depth = 0
    while place < len(tokens):
        stop = _end_of_remark(tokens, place) if depth == 0 and tokens[place].type == "OPEN" else 0
        if not stop:
            out.append(token := tokens[place])
            depth += (token.type in ("OPEN", "BEGIN")) - (token.type in ("CLOSE", "END"))
            place += 1
            continue
        opening, *inside, _ = tokens[place:stop]
        if any(token.type in ("RELATION", "PROPERTY") for token in inside):
            word = "as" if any(token.text == "→" for token in inside) else "where"
            conditions += [opening._replace(type="SEPARATOR", text=word), *inside[inside[0].type == "SEPARATOR" :]]
        elif not _says_nothing([token for token in inside if token.type not in ("SCRIPT", "BEGIN", "END")]):
            raise refusal("this may be a remark or a factor; remove it, or the space before it", text, opening)
        while out and (out[-1][:2] in _GAPS or out[-1][:2] in _PUNCTUATION):
            out.pop()
        place = stop
    return out + conditions


def _says_nothing(remark: list[Token]) -> bool:
    """A number does not bear on the claim, nor does a name for the step, such as "outer product"."""
    words = [token.text for token in remark if token.type in ("NAME", "WORD")]
    is_prose = all(token.font == "text" and token.type != "SEPARATOR" for token in remark)
    is_title = is_prose and any(len(word) > 2 for word in words) and not _CONDITION.search(" ".join(words))
    return is_title or bool(_NUMBER.fullmatch("".join(token.text for token in remark)))


_GAPS = (("BREAK", "gap"), ("BREAK", "&"))
_PUNCTUATION = (("MARK", "."), ("SEPARATOR", ","))


def _end_of_remark(tokens: list[Token], start: int) -> int:
    """Where the remark that opens here ends, or 0 if these are ordinary brackets."""
    before = start
    while before and tokens[before - 1][:2] in _GAPS:
        before -= 1
    may_open = tokens[start].text == "(" or tokens[start].font == "text"
    if before in (0, start) or not may_open or tokens[before - 1].type in _UNFINISHED:
        return 0
    depth = 0
    for place in range(start, len(tokens)):
        depth += (tokens[place].type == "OPEN") - (tokens[place].type == "CLOSE")
        if depth == 0:
            following = [token[:2] for token in tokens[place + 1 : place + 3] if token[:2] not in _PUNCTUATION]
            return place + 1 if following[:1] in ([], [("BREAK", "row")], [("BREAK", "$")]) else 0
    return 0


_UNFINISHED = ("RELATION", "SIGN", "JOINER", "BREAK", "WORD")
