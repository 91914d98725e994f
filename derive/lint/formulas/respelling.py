"""Spellings that are common in notes, and that `check` would refuse or take otherwise."""

import re

_UPRIGHT = r"\\(?:text|mathrm|mathsf|operatorname|mbox|rm|sf)"
_WORD_START = r"(?<![A-Za-z\\{])"
_BEFORE_BRACKET = r"(?= ?(?:\\left|\\[bB]igg?)?\[)"
_ABBREVIATIONS = "w?RSS|[TEM]SS|SS[ETR]|R?MSE|MAE|NLL|ELBO|KL|[AB]IC|GCV|OLS|MLE|MAP"
_NO_CONSTANT = r"(?<![I01])(?<![I01]\})(?<![I01]\}\})"
_PARTIAL_ABOVE = r"\\[dt]?frac ?\{ ?\\partial\b(?:[^{}]|\{[^{}]*\})*\} ?\{"

_RESPELLINGS = {
    "a matrix in blackboard bold": (r"\\mathbb(?= ?\{[^RNZCQEPSIVF1]| [XYW])", r"\\mathbf"),
    "an upright expectation": (rf"{_UPRIGHT} ?\{{E\}}", r"\\mathbb{E}"),
    "E before a square bracket": (rf"(?:\\mathbf\{{E\}}|{_WORD_START}(?<![_^])E){_BEFORE_BRACKET}", r"\\mathbb{E}"),
    "an abbreviation in italics": (rf"{_WORD_START}({_ABBREVIATIONS})(?![A-Z])", r"\\mathrm{\1}"),
    "a word as a label": (r"([_^])\{([A-Z]{3,}|(?![ijkl]+\})[a-z]{3,}|LS|ML)\}", r"\1{\\mathrm{\2}}"),
    "a shape as a subscript": (rf"{_NO_CONSTANT}(?<=[A-Za-z}}])_ ?\{{[^{{}},]*\\times[^{{}},]*\}}", ""),
    "two sizes side by side": (r"(?<![\d.])([01]\}?)_\{([a-z])([a-z])\}", r"\1_{\2 \\times \3}"),
    "a block of an inverse": (r"((?:[A-Z]|Sigma|Lambda|Omega)\}?)\^\{([12][12])\}", r"\1^{(\2)}"),
    "a semicolon between arguments": (r"(\([^();\[\]]*);(?=[^()]*\))", r"\1,"),
    "a denominator that lacks its ∂": (rf"({_PARTIAL_ABOVE})(?!.{{0,2}}\\partial|d|\\mathrm\{{d)", r"\1\\partial "),
}


def respelled(text: str) -> str:
    r"""
    >>> print(respelled(r"RSS + \mathbb{X}_{n \times p}"))
    \mathrm{RSS} + \mathbf{X}
    """
    for pattern, replacement in _RESPELLINGS.values():
        text = re.sub(pattern, replacement, text)
    return text
