"""Formulas that between them use every rewrite and every kind of node."""

DATA = ["X: n x d", "y: n", "w: d", r"\lambda > 0", "x_i := X^T e_i"]
CENTRED = [*DATA, r"C := I - \frac{1}{n} \mathbf{1}_n \mathbf{1}_n^T"]
WEIGHTED = ["X: n x d", "y: n", "p: n", "p > 0", "q: d", "q > 0", r"\lambda > 0"]
DIAGONAL = ["X: n x d", "y: n", "W: n x n", "W diagonal", r"W \succ 0"]
SQUARE = ["A: n x n", "B: n x n", "u: n", "v: n", r"c \in \mathbb{R}"]
CHAIN = ["A: m x n", "B: n x k", "C: k x m", "D: n x n", "u: m", "v: n", r"\lambda > 0"]
GAUSSIAN = ["x: d", r"\mu: d", r"\Sigma: d x d", r"\Sigma \succ 0", "X: n x d", r"\sigma > 0", "y: n"]
WHOLE = [r"n \in \mathbb{N}", r"k \in \mathbb{N}"]
CLASSES = ["X: n x d", "W: k x d", "Y: n x k", "x_i := X^T e_i", "z: k", "t: k"]

SOLVERS = [
    (r"(X^T X)^{-1} X^T y", DATA),
    (r"X^T (X X^T)^{-1} y", DATA),
    (r"(X^T X + \lambda I)^{-1} X^T y", DATA),
    (r"X^T (X X^T + \lambda I)^{-1} y", DATA),
    (r"(X^T X + \lambda I)^{-1} w", DATA),
    (r"(\frac{1}{n} X^T X + \lambda I)^{-1} \frac{1}{n} X^T y", DATA),
    (r"(2 (X^T X + \lambda I))^{-1} X^T y", DATA),
    (r"(X^T X - \lambda I)^{-1} X^T y", DATA),
    (r"(X^T X + \lambda I)^{-1}", DATA),
    (r"X (X^T X + \lambda I)^{-1} X^T", DATA),
    (r"(X^T X + \lambda I)^{-1} X^T X (X^T X + \lambda I)^{-1}", DATA),
    (r"y^T (I - X (X^T X + \lambda I)^{-1} X^T) y", DATA),
    (r"(X^T (I - \frac{1}{n} \mathbf{1} \mathbf{1}^T) X + \lambda I)^{-1} X^T y", DATA),
    (r"(w w^T + \lambda I)^{-1} X^T", DATA),
    (r"X^+ y", DATA),
    (r"(X^T \operatorname{diag}(p) X)^{-1} X^T \operatorname{diag}(p) y", WEIGHTED),
    (r"(X^T \operatorname{diag}(p) X + \operatorname{diag}(q))^{-1} X^T \operatorname{diag}(p) y", WEIGHTED),
    (r"\operatorname{diag}(q) X^T (X \operatorname{diag}(q) X^T + \operatorname{diag}(p))^{-1} y", WEIGHTED),
    (r"(X^T \operatorname{diag}(y) X + \lambda I)^{-1} X^T \operatorname{diag}(y) p", WEIGHTED),
    (r"(X^T W X)^{-1} X^T W y", DIAGONAL),
    (r"(X^T W^{-1} X)^{-1} X^T W^{-1} y", DIAGONAL),
    (r"W^{1/2} X X^T W", DIAGONAL),
    (r"(X \Sigma X^T + \sigma^2 I)^{-1} y", GAUSSIAN),
    (r"\Sigma X^T (X \Sigma X^T + \sigma^2 I)^{-1} X \Sigma", GAUSSIAN),
    (r"(\Sigma^{-1} + X^T X)^{-1} (\Sigma^{-1} \mu + X^T y)", GAUSSIAN),
    (r"(X \Sigma^{-1} X^T + \sigma I)^{-1} X \Sigma^{-1} x", GAUSSIAN),
    (r"(B^T A^{-1} B)^{-1} B^T A^{-1} u", SQUARE),
    (r"A^{-1} u + A^{-T} v", SQUARE),
    (r"B A^{-1} B^{-1}", SQUARE),
    (r"(A + u v^T)^{-1} u", SQUARE),
    (r"(\lambda I + A B C)^{-1} u", CHAIN),
]

PRODUCTS = [
    (r"A B C", CHAIN),
    (r"u^T A B C", CHAIN),
    (r"A D^{-1} B", CHAIN),
    (r"A \operatorname{diag}(v) B C u u^T", CHAIN),
    (r"(I - D) A^T A (I + v v^T)", CHAIN),
    (r"\operatorname{tr}(A B C)", CHAIN),
    (r"\operatorname{tr}(A D^{-1} B C) + \operatorname{tr}(D^{-1})", CHAIN),
    (r"\operatorname{diag}(A B C)", CHAIN),
    (r"\operatorname{diag}(A D^{-1} A^T)", CHAIN),
    (r"\operatorname{tr}(A v u^T + 2 I)", CHAIN),
    (r"(A \otimes B) \operatorname{vec}(B^T)", CHAIN),
    (r"\operatorname{diag}(X (X^T X)^{-1} X^T)", DATA),
    (r"\operatorname{diag}(I - X (X^T X + \lambda I)^{-1} X^T)", DATA),
    (r"\operatorname{tr}((X^T X + \lambda I)^{-1} X^T X)", DATA),
    (r"\operatorname{diag}(X (X^T W X + I)^{-1} X^T W)", DIAGONAL),
    (r"\operatorname{diag}((X^T \operatorname{diag}(p) X + \operatorname{diag}(q))^{-1})", WEIGHTED),
    (r"\|X - y w^T\|_F^2", DATA),
    (r"X + \mathbf{1} w^T - y \mathbf{1}^T", DATA),
    (r"(\mathbf{1}_{d \times n} + \mathbf{0}_{d \times n}) X", DATA),
    (r"\det(W) + \operatorname{tr}(W^2)", DIAGONAL),
]

SUMS = [
    (r"\sum_{i=1}^n (y_i - x_i^T w)^2", DATA),
    (r"\frac{1}{n} \sum_{i=1}^n (x_i^T w - y_i) x_i", DATA),
    (r"(\sum_{i=1}^n x_i x_i^T + \lambda I)^{-1} \sum_{i=1}^n y_i x_i", DATA),
    (r"\sum_{i=1}^n y_i (x_i - w)(x_i - w)^T", DATA),
    (r"\sum_{i=1}^n \max(0, 1 - y_i w^T x_i)", DATA),
    (r"\sum_{i=1}^n \sum_{j=1}^n y_i y_j (x_i^T x_j)^2", DATA),
    (r"\sum_{i=1}^n \sum_{j=1}^n \|x_i - x_j\|^2", DATA),
    (r"\sum_{i=1}^n \sum_{j=1}^i y_i y_j", DATA),
    (r"\sum_{i=1}^{n-1} (y_{i+1} - y_i)^2", DATA),
    (r"\sum_{i=2}^n i (y_i - y_{i-1}) x_i", DATA),
    (r"\sum_{i=2}^n x_i x_{i-1}^T", DATA),
    (r"\sum_{i=2}^n y_i (x_i x_i^T + I)^{-1} w", DATA),
    (r"\sum_{i=1}^n i x_i", DATA),
    (r"\sum_{i=1}^n \frac{x_i}{1 + \|x_i\|}", DATA),
    (r"\prod_{i=1}^n y_i + \|y\|_\infty + \|w\|_1", DATA),
    (r"\min_{i=1}^n x_i^T w", DATA),
    (r"\sum_{k=0}^3 \frac{A^k}{k!}", SQUARE),
    (r"\sum_{i=1}^n A_{ii} + \sum_{i=1}^n \sum_{j=1}^n A_{ij} B_{ji}", SQUARE),
    (r"K", ["X: n x d", "x_i := X^T e_i", "K: n x n", r"K_{ij} := \exp(-\|x_i - x_j\|^2)"]),
]

STABLE = [
    (r"\frac{1}{1 + e^{-c}}", SQUARE),
    (r"\frac{e^c}{(1 + e^c)^2}", SQUARE),
    (r"\frac{e^c - e^{-c}}{e^c + e^{-c}}", SQUARE),
    (r"\mathbf{1}_n - \frac{\mathbf{1}_n}{1 + e^c}", SQUARE),
    (r"\log(1 + c^2) + (e^c - 1)", SQUARE),
    (r"\log |\det(A)|", SQUARE),
    (r"\log \det(W)", DIAGONAL),
    (r"\log \binom{n + k}{k}", WHOLE),
    (r"\log(\det(A) \det(A^T))", SQUARE),
    (r"\sum_{i=1}^n \log(1 + \exp(-y_i x_i^T w))", DATA),
    (r"-y^T \log \sigma(X w) - (1 - y)^T \log(1 - \sigma(X w))", DATA),
    (r"\log \prod_{i=1}^n \sigma(y_i x_i^T w)", DATA),
    (r"\nabla_w \sum_{i=1}^n \log(1 + \exp(-y_i x_i^T w))", DATA),
    (r"\nabla_w^2 \sum_{i=1}^n \log(1 + \exp(x_i^T w))", DATA),
    (r"\log \sum_{i=1}^n \exp(y_i)", DATA),
    (r"\frac{\sum_{i=1}^n y_i \exp(x_i^T w)}{\sum_{i=1}^n \exp(x_i^T w)}", DATA),
    (r"\nabla_y \log \sum_{i=1}^n \exp(y_i)", DATA),
    (r"\nabla_w (-y^T \log \sigma(X w) - (1 - y)^T \log(1 - \sigma(X w)))", DATA),
    (r"\log \det(X^T X + \lambda I)", DATA),
    (r"\operatorname{softmax}(z)", CLASSES),
    (r"-t^T \log \operatorname{softmax}(z)", CLASSES),
    (r"\sum_{i=1}^n \log(\mathbf{1}^T \exp(W x_i))", CLASSES),
    (r"\sum_{i=1}^n \operatorname{softmax}(W x_i) x_i^T", CLASSES),
    (r"-\frac{1}{2} (x - \mu)^T \Sigma^{-1} (x - \mu) - \frac{1}{2} \log \det(2 \pi \Sigma)", GAUSSIAN),
    (r"\log \frac{\exp(-\frac{1}{2} x^T \Sigma^{-1} x)}{\sqrt{(2 \pi)^d \det \Sigma}}", GAUSSIAN),
    (r"\log \det(X \Sigma X^T + \sigma^2 I) + \log \det(\Sigma^{-1})", GAUSSIAN),
]

NORMS = [
    (r"\|X w - y\| + \|X / \lambda\|_F", DATA),
    (r"\|w\|_3", DATA),
    (r"\sum_{i=1}^n \|x_i - w\|", DATA),
    (r"\sqrt{\frac{1}{n} \sum_{i=1}^n (y_i - x_i^T w)^2}", DATA),
    (r"(\sum_{i=1}^n \sum_{j=1}^d X_{ij}^2)^{1/2} + \sqrt{\sum_{i=1}^n \|x_i\|^2}", DATA),
    (r"\sum_{i=1}^n \sqrt{1 + u_i^2 + 2 c^2}", SQUARE),
    (r"\sqrt{\operatorname{diag}(u u^T)}", SQUARE),
    (r"\sqrt{c^2 + \|u\|^2 - u_1^2}", SQUARE),
]

PROJECTIONS = [
    (r"X^T C X", CENTRED),
    (r"(X^T C X + I)^{-1} X^T C^T y", CENTRED),
    (r"w^T X^T C \operatorname{diag}(y) C X", CENTRED),
    (r"\operatorname{tr}(C X X^T) + \operatorname{tr}(y y^T C)", CENTRED),
    (r"y^T (I - X X^+) y", DATA),
    (r"X^T (I - \mathbf{1} \mathbf{1}^T) X", DATA),
    (r"X^T (I - \frac{\mathbf{1} \exp(y)^T}{\mathbf{1}^T \exp(y)}) X", DATA),
]

OTHERS = [
    (r"\begin{pmatrix} \mathbf{1} & X \end{pmatrix}^T y", DATA),
    (r"\begin{pmatrix} X \\ \lambda I \end{pmatrix}", DATA),
    (r"\begin{pmatrix} \cos c & -\sin c \\ \sin c & \cos c \end{pmatrix}", SQUARE),
    (r"\operatorname{sign}(w) \odot \max(\operatorname{abs}(w) - \lambda, 0)", DATA),
    (r"\operatorname{rank}(X) + \|X\|_2 + \|X\|_*", DATA),
    (r"\lambda_{\max}(\Sigma) \Sigma^{-1/2} x", GAUSSIAN),
    (r"\tanh(u) + \operatorname{ReLU}(v) + \operatorname{erf}(u)", SQUARE),
    (r"A^3 + \det(A) A^{-2}", SQUARE),
    (r"A^5 A^{-2} u", SQUARE),
    (r"u \otimes v", SQUARE),
    (r"\operatorname{tr}(A \otimes A^2)", SQUARE),
    ("Z_9", [*SQUARE, "Z_0 := u", *(f"Z_{k + 1} := Z_{k} + Z_{k}" for k in range(9))]),
    (r"X^T", DATA),
    (r"X X^T + \lambda I", DATA),
    (r"w^+ + y^T X", DATA),
    (r"\binom{n + k}{k} + \frac{n!}{2^k}", WHOLE),
    (r"\sum_{j=0}^n (-1)^j \binom{k}{j}", WHOLE),
    (r"\mathbb{E}[\|X w + \varepsilon\|^2]", [*DATA, r"\varepsilon: n", r"\varepsilon \sim \mathcal{N}(0, \lambda I)"]),
]

ALL = SOLVERS + PRODUCTS + SUMS + STABLE + NORMS + PROJECTIONS + OTHERS
