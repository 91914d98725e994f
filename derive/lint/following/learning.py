"""How each kind of statement changes what is known."""

import re

from derive.expr import DeriveError
from derive.lint.following.knowledge import Knowledge
from derive.lint.formulas.dots import DOTS, layout_of
from derive.lint.formulas.names import Head, as_latex, first_name, head_of, keys_of, mentions, syntax_of
from derive.reading import read_givens
from derive.reading.text import syntax as sy

_SPACE = re.compile(
    r"(?:\\(?:mathbb|mathbf|mathcal|mathrm|mathds|Bbb) ?\{? ?|\{\\\w+ |\\)?(?:RR?|Re|Reals|reals)\b\}*(.*)"
)
_NOISES = (r"\epsilon", "e", "u")


def declare(known: Knowledge, head: Head, subject: str, space: str, line: int) -> None:
    r"""`subject` ∈ `space`. A new shape makes it a new thing, and a set that is not understood restricts it."""
    if real := _SPACE.fullmatch(space):
        space = r"\mathbb{R}" + real[1]
    text = rf"{subject} \in {space}"
    if not _is_declaration(text, space):
        if r"\mathbb" in space:
            known.forget(head.key)
        known.unread[head.key] = known.topic
        return
    earlier, defined = known.shapes.get(head.key), known.definitions.get(head.key)
    is_same = earlier and sizes_in(earlier.text) == sizes_in(text)
    is_just_unread = known.unread.get(head.key) == known.topic
    is_just_defined = defined and known.paragraph - defined.paragraph <= 1
    if (earlier or defined) and not is_same and not is_just_defined and not (earlier and earlier.kind == "inferred"):
        known.forget(head.key)
    # Two shapes in close succession are two cases, and either may be meant later.
    is_a_case = earlier and earlier.kind == "shape" and not is_same and known.paragraph - earlier.paragraph <= 4
    is_a_case = is_a_case and earlier and known.is_fresh(earlier)
    known.shapes[head.key] = known.fact("inferred" if is_a_case else "shape", text, head.key, line)
    if not is_just_unread:
        known.unread.pop(head.key, None)
    if head.is_family and "^" not in space:
        known.shapes.pop(head.key[:-1], None)
    sides = sizes_in(text).split(r"\times")
    known.rectangular.pop(head.key, None)
    if len(set(sides)) == 2 and "1" not in sides and not is_a_case:
        known.rectangular[head.key] = known.topic


def _is_declaration(text: str, space: str) -> bool:
    """A set that is a bare letter, as in v ∈ S, is the author's own, and not the symmetric matrices."""
    try:
        read_givens(as_latex(text))
    except DeriveError:
        return False
    return not (len(space) == 1 and space.isalpha())


def sizes_in(declaration: str) -> str:
    return re.sub(r"[\s{}()]", "", declaration.rpartition(r"\in")[2].partition("^")[2])


def define(known: Knowledge, head: Head, subject: str, body: str, line: int) -> None:
    if head.parameters or head.key in known.functions:
        known.forget(head.key)
    elif head.key in known.definitions:
        known.drop_conditions_on(head.key)
        known.assumptions.pop(head.key, None)
    known.unread.pop(head.key, None)
    known.laws.pop(head.key, None)
    if head.key in known.shapes and known.shapes[head.key].kind == "inferred":
        del known.shapes[head.key]
    known.definitions[head.key] = known.fact("definition", f"{subject} := {body}", head.key, line)
    known.functions |= {head.key} if head.parameters else set()


def leave_undefined(known: Knowledge, head: Head, subject: str, body: str, line: int) -> None:
    """A definition that cannot be read. If it lists entries with dots, it still shows a shape."""
    known.definitions.pop(head.key, None)
    known.functions |= {head.key} if head.parameters else set()
    layout = layout_of(body) if not head.parameters else None
    if layout and layout.sizes and (not head.is_capital or r"\times" in layout.sizes or "\\\\" in body):
        declare(known, head, subject, rf"\mathbb{{R}}^{{{layout.sizes}}}", line)
    elif layout and layout.column and (column := head_of(f"{layout.column}_i")) and column.letter != head.letter:
        define(known, column, f"{layout.column}_i", f"{subject} e_i", line)
    elif not (DOTS.search(body) and layout):
        known.unread[head.key] = known.topic


def noise_in(head: Head, body: str) -> str | None:
    """The ε of a model y = Xβ + ε."""
    tree = syntax_of(body)
    if not isinstance(tree, sy.Sum) or tree.signs[-1] != "+" or head.parameters or head.key.startswith(r"\hat"):
        return None
    written = body[tree.items[-1].start :]
    noise = head_of(written)
    is_noise = noise and noise.key.rstrip("_") in _NOISES and noise.is_family == head.is_family
    return written if is_noise and head.letter in "yYtz" and head.key not in keys_of(body) else None


def model(known: Knowledge, head: Head, subject: str, body: str, line: int) -> None:
    """y = Xβ + ε defines the error, since y is data. Only under an expectation does it define y."""
    written = noise_in(head, body) or ""
    noise = head_of(written)
    assert noise
    signal = body.removesuffix(written).rstrip(" +")
    known.definitions.pop(head.key, None)
    known.definitions[noise.key] = known.fact("definition", f"{written} := {subject} - ({signal})", noise.key, line)
    known.laws[head.key] = (known.fact("law", f"{subject} := {body}", head.key, line),)


def law(known: Knowledge, subject: str, text: str, line: int) -> None:
    """A distribution replaces all that was said of a name, and a moment the same moment."""
    key = first_name(subject).keys[-1].rstrip("_")
    if (key in known.definitions and key not in _NOISES) or known.is_response(key):
        return
    moments = [fact for fact in known.laws.get(key, ()) if r"\sim" not in fact.text + text]
    kept = [fact for fact in moments if not fact.text.startswith(text.partition("=")[0])]
    known.laws[key] = (*kept, known.fact("law", text, key, line))


def assume(known: Knowledge, text: str, about: str, line: int, *, is_pinned: bool = False) -> None:
    fact = known.fact("assumption", text, "", line)._replace(is_pinned=is_pinned)
    for mention in mentions(text)[: 1 if not is_pinned else None]:
        known.assumptions.setdefault(mention.key, {})[about] = fact


def suppose(known: Knowledge, equation: str, line: int, *, is_read: bool = True) -> None:
    """A condition is soon forgotten, unless it says of one matrix that it is orthogonal."""
    fact = known.fact("condition", equation, "", line)._replace(is_read=is_read)
    known.conditions.append(fact)
    first, *others = mentions(equation) or (None,)
    if first and first.is_capital and [mention.letter for mention in others[:2]] == [first.letter, "I"]:
        about = "columns" if first.is_turned else "rows"
        known.assumptions.setdefault(first.key, {})[about] = fact._replace(kind="assumption", topic=-1)
