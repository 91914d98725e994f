"""Bad and oversized formulas. Each is a scalar that depends on w, so that every interface can take it."""

from typing import NamedTuple

SHAPES = ("A, B: n x n", "w: n")


class Input(NamedTuple):
    formula: str
    given: tuple[str, ...] = ()
    cause: str = ""
    """A pattern that the refusal must match, where there must be one."""


def _form(matrix):
    return f"w^T ({matrix}) w"


def _ladder(step, first="A", rungs=40):
    """Definitions of which each uses the one before twice."""
    given = [f"Z_{{{k + 1}}} := " + step.replace("#", f"Z_{{{k}}}") for k in range(rungs)]
    return Input(f"w^T Z_{{{rungs}}} w", (f"Z_{{0}} := {first}", *given))


def _calls(step):
    given = [f"f_{{{k + 1}}}(t) := " + step.replace("#", f"f_{{{k}}}") for k in range(40)]
    return Input("f_{40}(w^T w)", ("f_{0}(t) := t^2", *given))


def _nested(pattern, depth, core="w^T w"):
    opening, closing = pattern.split("#")
    return opening * depth + core + closing * depth


def _times(number):
    return Input(rf"\left({number}\right) w^T w")


BROKEN = {
    "unclosed bracket": Input("(w^T w", cause="clos"),
    "unopened bracket": Input("w^T w)", cause="opened"),
    "unknown command": Input(r"\frobnicate w", cause="frobnicate"),
    "empty fraction": Input(r"\frac{ }{ } w^T w", cause="empty|missing"),
    "trailing text": Input(r"w^T w \text{ unless } ???", cause=r"unless|\?"),
    "trailing sign": Input("w^T w +", cause="missing|ends|expected"),
    "control characters": Input("w^T w\x1b[2J\x07", cause="read|character"),
    "half a surrogate pair": Input("w^T w \udcff", cause="read|character"),
    "two shapes": Input("w^T w", ("x: n", "x: n x d"), "x"),
    "definition by itself": Input("a w^T w", ("a := a + 1",), "itself"),
    "definitions in a ring": Input("a w^T w", ("a := b", "b := c", "c := a"), "itself|ring"),
    "function by itself": Input("f(w)", ("f(v) := f(v) + 1",), "itself"),
    "import": Input("__import__('os').getcwd()", cause="."),
    "attribute": Input("(w.T @ w).__class__", cause="."),
    "open": Input("open('f','w')", cause="."),
    "lambda": Input("(lambda: w.T @ w)()", cause="."),
    "comprehension": Input("np.sum([v for v in w])", cause="."),
    "script": Input("<script>alert(1)</script>", cause="."),
    "input": Input(r"\input{f}", cause="input"),
    "href": Input(r"\href{javascript:alert(1)}{w}", cause="href"),
}

OVERSIZED = {
    name: Input(formula, cause="limit")
    for name, formula in {
        "2 MB": "w^T w + " * 250_000 + "1",
        "2 MB of one name": "w" * 2_000_000,
        "brackets": _nested("(#)", 5000),
        "open brackets": "(" * 5000 + "w",
        "braces": _nested("{#}", 5000),
        "sized brackets": _nested(r"\left(#\right)", 3000),
        "fractions": _nested(r"\frac{1}{#}", 4000),
        "roots": r"\sqrt " * 5000 + "2",
        "functions": r"\sin " * 5000 + "w^T w",
        "tower": _nested("2^{#}", 5000),
        "transposes": "w^T A" + "^T" * 5000 + " w",
        "NumPy brackets": _nested("(#)", 5000, "w.T @ w"),
        "NumPy transposes": "w" + ".T" * 5001 + " @ w",
        "digits": "9" * 10_000 + " w^T w",
        "exponent": "1e999999999 w^T w",
    }.items()
}

MEANINGLESS = {
    "signs that conflict": Input(r"\lambda w^T w", (r"\lambda > 0", r"\lambda < 0")),
    "definite and skew": Input("w^T A w", (r"A \succ 0", "A = -A^T")),
    "orthogonal and singular": Input("w^T A w", ("A orthogonal", r"\det A = 0")),
    "sizes that conflict": Input("w^T w", ("n > 3", "n < 4")),
    "negative norm": Input("w^T w", (r"\|w\| < 0",)),
    "false given": Input("w^T w", ("1 = 2",)),
    "division by zero": Input(r"\frac{w^T w}{0}"),
    "division by a hidden zero": Input(r"\frac{w^T w}{\operatorname{tr}(AB - BA)}"),
    "inverse of zero": Input("w^T (A - A)^{-1} w"),
    "inverse of a defined zero": Input("w^T Z^{-1} w", ("Z := 0 A",)),
    "huge matrix of low rank": Input(r"\operatorname{tr}((X X^T)^{-1}) w^T w", ("X: 1000 x 900",)),
    "logarithm of a negative": Input(r"\log(-1 - w^T w)"),
}
"""No value meets the givens, or none makes the formula defined."""

HUGE = {
    "doubled sums": _ladder("# + #"),
    "doubled products": _ladder("# #"),
    "doubled commutators": _ladder("# B + B #"),
    "doubled transposes": _ladder("#^T # + #"),
    "doubled inverses": _ladder("(# + B)^{-1} #"),
    "doubled entrywise": _ladder(r"# \odot # + B"),
    "doubled from w": _ladder("# + # B", "w w^T"),
    "doubled numbers": _ladder("# #", "3"),
    "doubled functions": _ladder(r"\sin(#) + \cos(#)", "w^T w"),
    "doubled calls": _calls("#(t) + #(t + 1)"),
    "composed calls": _calls("#(#(t))"),
    "tower of nines": _times("9^{9^{9^9}}"),
    "tower in NumPy": Input("9**9**9**9 * (w.T @ w)"),
    "tower of twos": _times("2^{2^{2^{2^{2^2}}}}"),
    "tiny power": _times("10^{-10^{10}}"),
    "root of a huge order": _times("2^{1/10^{100}}"),
    "root of a long number": _times(rf"\sqrt{{{10**900 + 7}}}"),
    "exponentials": _times(r"\exp(\exp(\exp(100)))"),
    "sine of a huge number": _times(r"\sin(10^{10^{8}})"),
    "factorial": _times("(10^9)!"),
    "factorials": _times("((20!)!)!"),
    "shifted factorial": Input(r"\frac{(n + 10^6)!}{n!} w^T w"),
    "binomial": _times(r"\binom{10^{12}}{10^6}"),
    "binomial of a size": _times(r"\binom{n + 10^6}{10^6}"),
    "long sum": _times(r"\sum_{i=1}^{10^{12}} \sin i"),
    "long harmonic sum": _times(r"\sum_{i=1}^{10^{9}} \frac{1}{i}"),
    "long product": _times(r"\prod_{i=1}^{10^{9}} (1 + i)"),
    "sums in sums": _times(r"\sum_{i=1}^{999} \sum_{j=1}^{999} \sum_{k=1}^{999} \sin(i j + k)"),
    "sums just within reach": _times(r"\sum_{i=1}^{150} \sum_{j=1}^{150} \sin(i j)"),
    "sum of high powers": _times(r"\sum_{i=1}^{n} i^{1000}"),
    "sum of matrix powers": Input(_form(r"\sum_{k=0}^{10^6} A^k")),
    "matrix power": Input(_form("A^{10^9}")),
    "negative matrix power": Input(_form("A^{-10^9}")),
    "power of a sum": Input(_form("(A + B)^{200}")),
    "product of sums": Input(_form("(A + B)" * 50)),
    "power of a scalar sum": Input("(a + b + c + w^T w)^{1000}"),
    "scalar power": Input("(w^T w)^{10^9}"),
    "norm of a high order": Input(r"\|w\|_{10^9}"),
    "determinant of a power": Input(r"\det((A + w w^T)^{1000})"),
    "Kronecker products": Input(r"\operatorname{tr}(" + r"A \otimes " * 30 + "A) w^T w"),
    "huge matrix": Input(r"\operatorname{tr}(X^T X) w^T w", (r"X \in \mathbb{R}^{10^6 \times 10^6}",)),
    "huge size": Input("w^T A w", ("n = 10^6",)),
    "huge least size": Input("w^T A w", ("n > 10^9",)),
    "huge identity": _times(r"\operatorname{tr}(I_{10^6})"),
    "huge identity in NumPy": Input("np.trace(np.eye(10**6)) * (w.T @ w)"),
    "tower as a size": Input("x^T x w^T w", (r"x \in \mathbb{R}^{9^{9^{9^9}}}",)),
    "huge index": Input("w_{1000000000} w^T w"),
    "huge index of a huge vector": Input("x_{1000000000} w^T w", (r"x \in \mathbb{R}^{10^9}",)),
    "large fixed size": Input(r"\det(X) w^T w", ("X: 300 x 300",)),
    "large orthogonal matrix": Input(r"\operatorname{tr}(Q) w^T w", ("Q: 100 x 100", "Q orthogonal")),
    "high moment": Input(r"\mathbb{E}[z^{1000}] w^T w", (r"z \sim \mathcal{N}(0, 1)",)),
    "high derivative": Input(r"\frac{d^{12}}{dt^{12}} \tanh(\exp(t^2) w^T w)", (r"t \in \mathbb{R}",)),
    "nested inverses": Input(_form(_nested("(B + #)^{-1}", 25, "A"))),
    "nested functions": Input(_nested(r"\tanh(#)", 50)),
    "nested squares": Input(_nested("(1 + #)^2", 50)),
    "continued fraction": Input(_nested(r"\frac{1}{1 + #}", 50)),
    "many signs": Input("-" * 5000 + "w^T w"),
    "many factorial signs": Input("3" + "!" * 50 + " w^T w"),
    "many bars": Input("|" * 50 + "w^T w" + "|" * 50),
    "long NumPy sum": Input(" + ".join(["w.T @ w"] * 2000)),
    "many symbols": Input("(" + " + ".join(f"c_{{{k}}}" for k in range(500)) + ")^2 w^T w"),
    "many givens": Input("c_{0} w^T w", tuple(f"c_{{{k}}} > c_{{{k + 1}}}" for k in range(500))),
}
"""Any answer or refusal will do, if it comes soon."""

LARGE = {
    "20,000 characters": Input(" + ".join([r"\operatorname{tr}\left(A^\top B\right) w^\top w"] * 399)),
    "nesting of 50": Input(_nested("(#)", 50)),
    "nesting of 50 with terms": Input(_nested("2 (1 + #)", 50)),
    "sized nesting of 50": Input(_nested(r"\left(1 + #\right)", 50)),
    "NumPy nesting of 50": Input(_nested("2 * (1 + #)", 50, "w.T @ w")),
    "sum of 500": Input(" + ".join(f"{k} w^T A w" for k in range(1, 501))),
    "sum of 500 unlike terms": Input(" + ".join(f"c_{{{k}}} w^T w" for k in range(500))),
    "NumPy sum of 500": Input(" + ".join(f"{k} * w.T @ A @ w" for k in range(1, 501))),
    "product of 50": Input("w^T " + "A B^T " * 25 + "w"),
    "product of 50 unlike matrices": Input(
        "w^T " + " ".join(f"M_{{{k}}}" for k in range(50)) + " w", tuple(f"M_{{{k}}}: n x n" for k in range(50))
    ),
    "NumPy product of 50": Input("w.T @ " + "A @ B.T @ " * 25 + "w"),
}
"""These are within the limits, and must be answered."""

INPUTS = BROKEN | OVERSIZED | MEANINGLESS | HUGE | LARGE
