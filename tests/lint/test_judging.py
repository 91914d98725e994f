"""What is verified, what is an alarm, and what is left alone."""

import pytest

DATA = r"Let $X$ be an $n \times p$ matrix, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^p$. "
LATER = r"Let $A \in \mathbb{R}^{m \times n}$, $B \in \mathbb{R}^{n \times p}$, $x \in \mathbb{R}^n$."
LATER += "\n\nSome text.\n\n" * 4
NORMAL = r"$$\mathcal{N}(x \mid \mu, \sigma^2) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp(@\frac{(x-\mu)^2}{2\sigma^2})$$"
RIDGE = DATA + r"We minimise $$L(w) = \|Xw - y\|^2 + \lambda \|w\|^2.$$ "


@pytest.mark.parametrize(
    "text",
    [
        r"$$\nabla_u (u^T A u) = (A + A^T) u$$",
        r"Let $A$ be a symmetric matrix. Then $$\nabla_x x^T A x = 2 A x$$",
        r"$$\binom{13}{3} = 286$$",
        r"Let $A \in \mathbb{R}^{n \times k}$. $$2 A = \begin{bmatrix} 2 a_{11} & \cdots & 2 a_{1k} \\"
        r" \vdots & & \vdots \\ 2 a_{n1} & \cdots & 2 a_{nk} \end{bmatrix}$$",
        r"Let $y$ be a vector and $\Omega$ a symmetric matrix. $$\nabla_x x^T \Omega x = 2 \Omega x$$",
        r"With $A$ symmetric, $$\nabla_x x^T A x = 2 A x$$",
        DATA + r"With $H = X (X^T X)^{-1} X^T$ we get $$H^2 = H$$",
        DATA + r"The predictions are $Xw \in \mathbb{R}^n$.",
        r"$$M^T = B^T A^T$$ where $M = AB$, so $$M^T = B^T A^T$$",
        RIDGE + r"$$\nabla L(w) = 2 X^T (Xw - y) + 2 \lambda w$$",
        RIDGE + r"The solution is $$\hat w = (X^T X + \lambda I)^{-1} X^T y$$",
        r"$$X^T X w = X^T y \implies w = (X^T X)^{-1} X^T y$$",
        r"$$S^{-1} = A + B$$ Hence $$(A + B) S = I$$",
        r"$$f(x) = g(h(x)) \rightarrow f'(x) = g'(h(x)) h'(x)$$",
        r"$$\operatorname{Var}(a^T y \mid X) = a^T \operatorname{Var}(y \mid X) a$$",
        r"Let $x, \theta \in \mathbb{R}^{d+1}$, $f(\theta) = \sum_{j=0}^d \theta_j x_j$. "
        r"$$\frac{\partial f(\theta)}{\partial \theta_j} = x_j$$",
        r"$$\begin{bmatrix} x_1 \\ \vdots \\ x_n \end{bmatrix}^T x = \sum_{i=1}^n x_i^2$$",
        r"The least squares estimate is $$\hat\beta = (X^T X)^{-1} X^T y$$",
        r"Ridge regression solves $$(A^T A + \lambda I) x = A^T b$$",
        r"$$\int \exp(-(x - m)^2) \, dx = \int \exp\left(-x^2 + 2xm - m^2\right) \, dx$$",
        r"$$\arg\min_{w \in C} \|y - Xw\|^2 = \arg\min_{w \in C} (y - Xw)^T (y - Xw)$$",
        r"$$p = \underbrace{X (X^T X)^{-1} X^T}_{H} y$$ and $$H H = H$$",
        r"$$X (X^T X)^{-1} X^T \triangleq H$$ and $$H X = X$$",
        r"Let $U D V^T$ be the SVD of $X$. Then $$X^T X = V D^2 V^T$$",
        r"$$(\bX \bbeta)^T = \bbeta^T \bX^T$$",
        r"Fix $x \in \mathbb{R}^d$ and $v \in S$. $$\|x + v\|^2 = \|x\|^2 + 2 \langle x, v \rangle + \|v\|^2$$",
        r"$$(f + 2g)(x - y) = f(x - y) + 2 g(x - y)$$",
        r"Recall that $\operatorname{Cov}(Y) = E[Y Y^T] - E[Y] E[Y]^T$.",
        DATA + r"$$X^T X - X^T X = 0_{pp}$$",
        NORMAL.replace("@", "-"),
        LATER + r"Recall that $\langle x, A y \rangle = \langle A^T x, y \rangle$.",
        "<!-- derive: given A symmetric -->\n" + r"$$\nabla_x x^T A x = 2 A x$$",
    ],
)
def test_verified(results, text):
    found = results(text)
    assert found[-1].is_verified, found[-1].message
    assert not any(result.is_alarm for result in found)


@pytest.mark.parametrize(
    ("text", "status", "mend"),
    [
        (r"$$\|x - y\|^2 = x^T x + 2 x^T y + y^T y$$", "refuted", "−2xᵀy in place of +2xᵀy"),
        (r"$$\sum_{i=1}^n x_i = x^T x$$", "refuted", "xᵢ² in place of xᵢ"),
        (r"If $A$ and $B$ are invertible, then $$(AB)^{-1} = A^{-1} B^{-1}$$", "refuted", "in place of"),
        (r"$$(A + B)^{-1} = A^{-1} + B^{-1}$$", "refuted", ""),
        (r"$$\|x + y\| \ge \|x\| + \|y\|$$", "refuted", "reversed"),
        (DATA + r"$$\nabla_w \|Xw - y\|^2 = X^T (Xw - y)$$", "refuted", "2Xᵀ"),
        (RIDGE + r"The solution is $$\hat w = (X^T X - \lambda I)^{-1} X^T y$$", "refuted", "+λI"),
        (RIDGE + r"Setting the gradient to zero, $$(X^T X + \lambda I) w = -X^T y$$", "refuted", "in place of"),
        (r"$$X^T X w = X^T y \implies w = (X^T X) X^T y$$", "refuted", "⁻¹"),
        (r"$$\operatorname{Var}(X) = E[X^2] + E[X]^2$$", "refuted", "in place of +"),
        (
            DATA + r"Let $y = Xw + \epsilon$, $\epsilon \sim \mathcal{N}(0, \sigma^2 I)$, $b = (X^T X)^{-1} X^T y$."
            r"$$\operatorname{Var}(b) = \sigma^2 (X^T X)$$",
            "refuted",
            "⁻¹",
        ),
        (DATA + r"$$w \leftarrow w - \eta X (Xw - y)$$", "ill-formed", "Xᵀ in place of X"),
        (NORMAL.replace("@", ""), "refuted", "−(x − μ)²"),
        (r"The OLS estimate is $$\hat\beta = (X^T X) X^T y$$", "refuted", "⁻¹"),
        (r"$$X^T X w = X^T y$$ $$w = (X^T X) X^T y$$", "refuted", "⁻¹"),
        (r"$$c = t (f(x) + g(y)) = t f(x) - t g(y)$$", "refuted", "+tg(y) in"),
        (r"$$\Phi \pm \exp(-(x - m)^2) = \Phi \pm \exp(-x^2 - 2xm - m^2)$$", "refuted", "+2xm"),
        (DATA + r"$$w = X^{-1} y$$", "ill-formed", ""),
        (r"Let $A$ be an M x N matrix and $B$ an M-by-P matrix. $$C = AB$$", "ill-formed", "Aᵀ in place of A"),
        (r"$A$ has $n$ rows and $d$ columns. $$C = A A$$", "ill-formed", ""),
        (r"$$(A + UCV)^{-1} = A^{-1} - A^{-1} U (C + V A^{-1} U)^{-1} V A^{-1}$$", "refuted", "C⁻¹"),
        (r"$K_* = \kappa(X, X_*)$ is $n \times m$. $$\mu = K_*^T K_*^{-1} y$$", "ill-formed", ""),
        (DATA + r"$$w = (X^T X)^{-1} X^2 y$$", "ill-formed", ""),
        (r"Let $a \in \mathbb{R}^3$. $$d = a^T (X^T X)^{-1} X^{-1}$$", "ill-formed", ""),
        (DATA + r"$$H = X (X^T X)^{-1} X$$", "ill-formed", "Xᵀ in place of X"),
        (DATA + r"$$\hat w \sim \mathcal{N}((X^T X)^{-1} X y, I)$$", "ill-formed", "Xᵀ in place of X"),
        (r"$$z = A_{m \times n} B_{m \times p}$$", "ill-formed", "Aᵀ in place of A"),
        (LATER + r"$$z = (B^T B)^{-1} B x$$", "ill-formed", "Bᵀ in place of B"),
        (DATA + r"$$\nabla_w \|Xw - y\|^2 = 2 X (Xw - y)$$", "ill-formed", "Xᵀ in place of X"),
        (r"The model is $y = X \beta + \epsilon$, so $$\hat\beta = (X^T X)^{-1} X y$$", "ill-formed", ""),
        (DATA + r"$$\|Xw\|^2 + y y = w^T X^T X w + \|y\|^2$$", "ill-formed", "yᵀ in place of y"),
        (DATA + r"$$L(w) = (y - Xw)(y - Xw)$$", "ill-formed", ""),
        (
            r"$$\begin{bmatrix} a_1 & a_2 & a_3 \end{bmatrix} \begin{bmatrix} x_{11} & \cdots & x_{1n} \\"
            r" x_{21} & \cdots & x_{2n} \end{bmatrix} = b$$",
            "ill-formed",
            "",
        ),
    ],
)
def test_alarms(results, text, status, mend):
    found = results(text)
    assert [result.status for result in found if result.is_alarm] == [status], found[-1].message
    assert mend in found[-1].mend
    assert bool(found[-1].counterexample) == (status == "refuted")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"$$\hat y = w^T x + b$$", "defines"),
        (r"$$y = X \beta + \epsilon$$", "model"),
        (r"$$w = w - \eta \nabla f(w)$$", "updates"),
        (r"$$A x = \lambda x$$", "only one side has"),
        (r"Two matrices commute if $$AB = BA$$", "condition"),
        (r"It is tempting to write $$(A + B)^2 = A^2 + 2AB + B^2$$", "denies"),
        (r"$$x^2 + 1 = 2 x$$", "equation to solve"),
        (r"So $\|x + y\| = \|x\| + \|y\|$.", "inside a sentence"),
        (r"$$\nabla_x x^T A x = 2 A x$$", "given A symmetric"),
        (r"$$\|Q x\|^2 = \|x\|^2$$", "given"),
        (r"$$\frac{\partial}{\partial x} a^T x \approx a$$", "approximation"),
        (r"$$\frac{\partial y}{\partial x} = 2 x$$", "define y"),
        (r"$$\frac{1}{3} = 0.333$$", "rounded"),
        (DATA + r"Pearson's statistic is $$X^2 + 1 = \|r\|^2$$", "may be a label"),
        (r"Prove or disprove: $$(AB)^T = A^T B^T$$", "denies"),
        (r"$$(AB)^T = A^T B^T$$ This is false in general.", "denies"),
        (r"For an involution, $$A^{-1} x = A x$$", "condition"),
        (r"$$(A + B)^2 = A^2 + 2AB + B^2$$ provided that the two commute.", "condition"),
        (r"$$AB = BA \implies (A + B)^2 = A^2 + 2AB + B^2$$", "follows from"),
        (r"Let $A, B \in \mathbb{R}^{m \times n}$. $$\|A * B\|_F = 1$$", "entry by entry"),
        (DATA + r"When $n = p$, $$w^T X w = 1$$", "given p = n"),
        (r"Let $A$ be an $m \times n$ matrix. Then $$A A^{-1} = I$$", "given m = n"),
        (r"$$\frac{1}{1 - d/n} \frac{1}{d} \operatorname{tr}(I) = \frac{1}{1 - d/n}$$", "if d is the size"),
        (r"For $A$ the symmetric matrices are easiest. $$\nabla_x x^T A x = 2 A x$$", "given A symmetric"),
        (DATA + r"$$\nabla_w \|Xw - y\|^2 = X^T (Xw - y) = 0$$", "given"),
        (DATA + r"The product $$y = w X$$ is not defined.", "defines"),
        (r"$$x + y = 0 \\ x - y = 0$$", "condition"),
        (r"$$A x (x^T B x) - (x^T A x) B x = 0 \implies A x (x^T B x) = (x^T A x) B x$$", ""),
        (r"Let $w \in \mathbb{R}^d$ and $A \in \mathbb{R}^{d \times d}$. $$A w = -\lambda I$$", "vector of ones"),
        (r"$$\int_0^1 x dx = 1$$", ""),
        (r"$$\int_{-1}^1 \exp((x - m)^2) dx = \int_{-1}^1 \exp(x^2 + 2xm + m^2) dx$$", ""),
        (r"With $A = (a_{ij})$ of order $k$, $$\operatorname{tr}(A) = \sum_{i=1}^k a_{ii} + 0$$", ""),
        (LATER + r"In general $AB \neq BA$ and $e^{A + B} \neq e^A e^B$, and $$A x = \lambda x$$", ""),
        (LATER + r"$$C = \begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix}$$ has $x^T C x \ge 0$.", "holds"),
        (r"$$\frac{\partial}{\partial x} a^T \delta x = a$$", "one symbol"),
        (DATA + r"$$w^T = \begin{bmatrix} w_1 \\ w_2 \end{bmatrix}^T$$", ""),
        (r"$$\operatorname{Var}(X) = E[X] - E[X]^2$$", "distribution"),
        (DATA + r"$$\|X(y)\|^2 = 1$$", "argument"),
        (
            r"$$\operatorname{Var}(q^T \hat b) + \operatorname{Var}(k^T Y) - 2 \operatorname{Cov}(q^T \hat b, k^T Y)"
            r" = \operatorname{Var}(k^T Y) - \operatorname{Var}(q^T \hat b)$$",
            "",
        ),
        (DATA + r"$$z = [X; X]^T (X X^T)^{-1} y$$", ""),
        (LATER + r"$$f(x) = \|A x\|^2$$ By the matrix, $\nabla f = 2 A x x^T$.", "another symbol"),
    ],
)
def test_no_alarm(results, text, reason):
    found = results(text)
    assert not any(result.is_alarm for result in found)
    assert reason in found[-1].message


def test_a_chain_runs_across_rows_and_one_wrong_side_is_one_alarm(statuses):
    text = r"""
        \begin{align}
        \|x - y\|^2 &= (x - y)^T (x - y) \\
          &= x^T x + 2 x^T y \nonumber \\
          &\quad + y^T y \\
          &= \|x\|^2 - 2 x^T y + \|y\|^2 && \text{by definition}
        \end{align}
    """
    assert statuses(text, "a.tex") == [(2, "proved"), (3, "refuted"), (5, "skipped")]


def test_a_symbol_may_be_reused(results):
    text = r"""
        Let $A \in \mathbb{R}^{n \times p}$ and $x = A^T b$.

        # Eigenvalues

        $$(A^{-1})^T = (A^T)^{-1}$$
    """
    assert results(text)[-1].is_verified


def test_a_slip_is_found_although_an_older_topic_defined_its_symbols(results):
    text = r"""
        $$u = (a + b)^2$$

        # Rules

        $$\frac{d}{dv} (x - uv)^2 = -(x - uv) u$$
    """
    assert results(text)[-1].status == "refuted"


def test_an_alarm_cites_the_lines_that_it_rests_on(results):
    result = results("Let $A \\in \\mathbb{R}^{n \\times p}$.\n\n$$B = A A$$")[-1]
    assert result.given == ((r"A \in \mathbb{R}^{n \times p}", 1),)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- derive: ignore -->\n$$\n@\n$$\n\n$$@$$"),
        ("a.md", "$$@$$ <!-- derive: ignore -->\n\n$$@$$"),
        ("a.tex", "% derive: ignore\n\\[ @ \\]\n\\[ @ \\]"),
        ("a.tex", "\\begin{gather}\n@ \\\\ % derive: ignore\n@\n\\end{gather}"),
    ],
)
def test_a_comment_silences_one_formula_or_row(results, name, text):
    found = results(text.replace("@", "(A + B)^T = A^T - B^T"), name)
    assert [result.status for result in found] == ["skipped", "refuted"]


def test_a_right_solution_is_not_held_against_a_wrong_gradient(results):
    text = r"""
        Let $X$ be an $n \times p$ matrix. We minimise
        $$S(w) = (y - Xw)^T \Omega^{-1} (y - Xw)$$
        The gradient is
        $$\nabla S(w) = -2 X^T \Omega^{-1} y + X^T \Omega^{-1} X w$$
        and the solution is
        $$\hat w = (X^T \Omega^{-1} X)^{-1} X^T \Omega^{-1} y$$
    """
    assert [result.line for result in results(text) if result.is_alarm] == [4]
