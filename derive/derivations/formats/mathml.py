"""LaTeX as MathML, which a browser sets with no script and no network. Text in the input stays text."""

import re
import unicodedata
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from derive.derivations.formats.breaking import lines
from derive.derivations.formats.wording import convert_prose

_ROOM = 400.0
_RESPELLINGS = {
    # The converter knows neither \operatorname* nor a sized \|.
    r"\\operatorname\*\{arg\\,(min|max)\}": r"\\mathop{\\text{arg \1}}\\limits",
    r"(\\Big[lr])\\\|": r"\1‖",
    # Without a group of its own, a matrix's brackets grow as tall as its neighbours.
    r"\\begin\{": r"{\\begin{",
    r"\\end\{\w+\}": r"\g<0>}",
    # A sign that opens a continued line is no prefix.
    r"^[-+] ": r"{} \g<0>",
}
_BEFORE_A_SIGN = set("=≠<>≤≥≺≻⪯⪰⟹⟺([,")
_PUNCTUATED = re.compile(r"</math>([.,;:?!)]+)")
"""A browser may break a line after any formula, so the comma that follows one goes inside it."""
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_KEPT_ATTRIBUTES = {
    "accent", "columnalign", "display", "displaystyle", "fence", "form", "largeop", "linethickness", "lspace",
    "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width",
}  # fmt: skip


def mathml(formula: str, *, large: bool = False) -> Markup:
    """A `<math>` element for LaTeX that this package printed. `large` sets fractions and sums as in a display.

    >>> print(mathml("a < b"))
    <math display="inline"><mrow><mi>a</mi><mo>&lt;</mo><mi>b</mi></mrow></math>
    >>> mathml("a - b = -c").count('form="prefix"')
    1
    """
    for pattern, replacement in _RESPELLINGS.items():
        formula = re.sub(pattern, replacement, formula)
    math = convert_to_element(formula, display="block" if large else "inline")
    if large:
        math.attrib |= {"display": "inline", "displaystyle": "true"}
    for element in math.iter():
        _mend(element)
    for element in math.iter():
        _mark_signs(element)
        _tighten_scripts(element)
    return Markup(tostring(math, encoding="unicode"))


def prose_html(prose: str) -> Markup:
    """Prose with mathematics between dollar signs.

    >>> print(prose_html("for $x$, yes"))
    for <math display="inline"><mrow><mi>x</mi></mrow><mtext>,</mtext></math> yes
    """

    def displayed(formula: str) -> str:
        broken = "<br>".join(mathml(line, large=True) for line in lines(formula, _ROOM))
        return f'<span class="display">{broken}</span>'

    html = convert_prose(prose, escape, mathml, displayed)
    return Markup(_PUNCTUATED.sub(r"<mtext>\1</mtext></math>", html))


def _mend(element: Element) -> None:
    # The converter keeps character references in its text, and turns \href and \style into attributes.
    text = element.text = unescape(element.text or "")
    element.attrib = {name: value for name, value in element.attrib.items() if name in _KEPT_ATTRIBUTES}
    if text in ("∂", "∇", "/", "|", "∞", "′"):
        element.attrib |= {"lspace": "0", "rspace": "0"} if element.tag == "mo" else {}
    elif element.tag == "mi" and len(text) == 1 and unicodedata.category(text) == "Sm":
        element.tag = "mo"
    elif text.isalpha() and len(text) > 1 and element.tag == "mo":
        element.attrib |= {"lspace": "0.17em", "rspace": "0"}
    if element.get("mathvariant", "").startswith("bold"):
        element.text = "".join(map(_bold, text))


def _mark_signs(row: Element) -> None:
    """A browser spaces the minus of `= -x` as a subtraction, unless it is told otherwise."""
    for before, sign in pairwise(row):
        if sign.tag == before.tag == "mo" and sign.text == "−" and before.text in _BEFORE_A_SIGN:
            sign.set("form", "prefix")


def _tighten_scripts(element: Element) -> None:
    """TeX puts no space around the signs in a subscript or a superscript, but a browser does."""
    for script in element[1:] if element.tag in _SCRIPTED else ():
        for sign in script.iter("mo"):
            sign.attrib |= {"lspace": "0", "rspace": "0"}


def _bold(character: str) -> str:
    """Chromium ignores `mathvariant`, and takes bold letters from Unicode."""
    name = re.sub("^(LATIN|GREEK) | LETTER", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {name}")
    except KeyError:
        return character
