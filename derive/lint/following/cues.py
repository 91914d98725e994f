"""Words that tell a reader how to take a formula. Each pattern is searched in lower-case prose."""

import re


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b")


CONDITION = _words(
    r"if|iff|unless|suppose|assum\w+|such that|so that|satisf\w+|solv\w+|requir\w+|constraint|condition|subject to"
    r"|when(?:ever)?|whether|approx\w*|holds? only|set|setting|provided|commut\w+|equality holds|only (?:at|for|in)"
    r"|(?:we|is|are) (?:call(?:ed)?|say|said)"
)
AIM = _words("must|need|want|equation|find|system|curve|boundary|property")
"""These often announce a condition, and also an identity."""
QUALIFIED = re.compile(
    r"^\W*(?:for|with|since|because|at|in|over|under|treating|to first)\b"
    r"(?! (?:any|all|every|each|two|example|instance|general|particular|fact|other|addition)\b)"
)
"""A sentence that opens in this way may hold an assumption in words: "for an involution", "at the optimum"."""
DENIAL = _words(
    r"not|never|wrong\w*|incorrect\w*|false|mistake\w*|tempt\w+|fallac\w+|naive\w*|erroneous\w*|common error|fails?"
    r"|disprove|counter.?example|is it true|which of"
)
LATER_DENIAL = re.compile(r"\W*(?:(?:but|however),? )?(?:this|that|which) is (?:false|wrong|incorrect|not true)")
"""At the start of the next sentence."""
MAIN_CLAUSE = re.compile(r"\b(?:then|we (?:have|get|obtain|see)|it follows|gives|yields)\b|,(?= ?$)")
"""In "if A is invertible, then …" the formula is no part of the condition."""
INFERENCE = _words(r"impl\w+|so|thus|hence|therefore|giv(?:es?|ing)|get|yield\w*|obtain|rearrang\w+|simplif\w+|solving")
SOLVING = re.compile(r"solv|solution|setting|set (?:\w+ ){0,4}to|normal equation|closed.form|minimi[sz]er|root of")
MINIMISING = re.compile(r"minimi[sz]|least.squares|sum of squares")
PROBLEMS = {
    "least-squares": re.compile(r"least.squares?\b|\bols\b|normal equation|linear regression"),
    "ridge": re.compile(r"\bridge\b|tikhonov"),
}
CONSTRAINED = re.compile(r"constrain|subject to|lagrang|update|iterat")
LOOSE = re.compile(r"up to|constant|ignor|\bdrop|omit|neglect|absorb|proportional|\bdepend|rescal|without loss|abus")
SUPPOSING = re.compile(r"\b(?:if|when(?:ever)?|at|case|unless|until)\s*(?:⟦\d+⟧\W*(?:and\s*)?)*$")
SQUARE = re.compile(
    r"\bsquare (?!root|of|error|loss)|is square|\b(?<!not )(?:invertible|non-?singular)|eigen|determinant|element-?wise"
)
MISFIT = re.compile(
    r"\b(?:not (?:be )?(?:defined|valid|possible|conform|allowed|make sense|(?:quite )?work|quite|match)"
    r"|undefined|cannot|can.t|wrong|incorrect|mistake|invalid|abus|sloppy|broadcast)"
)
MEAN = _words("means?|averages?")
THREE_FACTORS = re.compile(r"singular.value|\bsvd\b|eigen.?(?:value |vector )?dec|spectral")
DECOMPOSITION_OF = re.compile(r" (?:be|is) (?:the|an?) [\w -]*(?:svd|decomposition|factori[sz]ation) of ⟦(\d+)⟧")
QR = _words("qr")
