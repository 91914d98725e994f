"""Showing M ⪰ 0 or M ≻ 0, by writing M as a sum of terms LᵀKL with K ⪰ 0."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.algebra.normal import blocks, equations, instances, inverses, kronecker, tables, words
from derive.algebra.normal.factoring import divided
from derive.algebra.normal.matrices import Letter, Matrix, Word, period, transposed
from derive.algebra.normal.scalars import (
    ANY_SIGN,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    ONE,
    POSITIVE,
    Scalar,
    power_of,
)
from derive.algebra.order import inequalities, invertibility, kernels, lemmas, signs, squares
from derive.expr import UNIT, Shape

if TYPE_CHECKING:
    from derive.algebra.normal.theory import Theory

QUICK_DEPTH = 2


def assume_semidefinite(matrix: Matrix, *, strict: bool) -> None:
    """Its symmetry is an equation, which the caller assumes."""
    theory = matrix.theory
    if not matrix.letters:
        return signs.assume(theory, matrix.scalar, signs.at_least(strict))
    if similar := inverses.rotated(matrix):
        return assume_semidefinite(similar[1], strict=strict)
    if tables.is_diagonal(matrix):
        return instances.assume_for_each(
            theory,
            theory.size(matrix.shape.rows),
            lambda i: signs.assume(theory, tables.entry(matrix, i, i), signs.at_least(strict)),
        )
    theory.semidefinite.append((matrix, strict))
    theory.findings = {}
    if strict:
        invertibility.assume_invertible(matrix)
    if blocks.is_in_blocks(matrix) and (grid := blocks.cut(matrix)) and len(grid) == 2:
        for pivot in (0, 1):
            block = grid[pivot][pivot]
            assume_semidefinite(block, strict=strict)
            if invertibility.is_invertible(block):
                assume_semidefinite(
                    blocks.eliminated(grid, pivot, inverses.inverse(theory, block))[0][0], strict=strict
                )
    return None


def sandwiches(word: Word) -> Iterator[tuple[Word, Word]]:
    """The ways to write a word as LᵀKL, as (K, L), starting with an empty L."""
    yield word, ()
    for cut in range(1, len(word) // 2 + 1):
        if word[cut - 1] is not word[-cut].T:
            return
        yield word[cut:-cut], word[-cut:]


def of_word(theory: Theory, word: Word) -> int:
    """POSITIVE for a word that is ≻ 0, NONNEGATIVE for one that is ⪰ 0, else ANY_SIGN."""
    key = ("word", word)
    if key not in theory.findings:
        known = theory.findings[key] = ANY_SIGN
        for core, outer in sandwiches(word):
            if known != POSITIVE and (inner := _of_core(theory, core)) != ANY_SIGN:
                strict = inner == POSITIVE and (not outer or invertibility.is_injective(Matrix.word(theory, outer)))
                known = signs.at_least(strict)
        if known == NONNEGATIVE and Matrix.word(theory, word) in theory.invertible:
            known = POSITIVE
        theory.findings[key] = known
    return theory.findings[key]


def _of_core(theory: Theory, word: Word) -> int:
    if not word:
        return POSITIVE
    known = _of_letter(theory, word[0]) if len(word) == 1 else ANY_SIGN
    for fact, strict in theory.semidefinite:
        if (term := fact.only_term) and term[0] == word and signs.of(theory, term[1]) == POSITIVE:
            known &= signs.at_least(strict)
    if known == NONNEGATIVE and Matrix.word(theory, word) in theory.invertible:
        return POSITIVE
    return known


def _of_letter(theory: Theory, letter: Letter) -> int:
    match letter.kind:
        case "inverse":
            return POSITIVE if is_semidefinite(letter.args[0], strict=False) else ANY_SIGN
        case "root":
            return signs.at_least(invertibility.is_invertible(letter.args[0]))
        case "diagonal":
            known = signs.of(theory, letter.args[1].body)
            return signs.at_least(known == POSITIVE) if signs.within(known, NONNEGATIVE) else ANY_SIGN
        case "pseudoinverse" | "power":
            return _of_all([letter.args[0]])
        case "kronecker":
            return _of_all(kronecker.factors_of(letter))
        case "table":
            return NONNEGATIVE if kernels.is_kernel(theory, letter.args[1].body, *letter.args[1].indices) else ANY_SIGN
    return ANY_SIGN


def _of_all(matrices: list[Matrix]) -> int:
    if not all(is_semidefinite(matrix, strict=False) for matrix in matrices):
        return ANY_SIGN
    return signs.at_least(all(is_semidefinite(matrix, strict=True) for matrix in matrices))


def of_trace(theory: Theory, word: Word) -> int:
    """tr KL ≥ 0 for K ⪰ 0 and L ⪰ 0, strictly if L ≻ 0 and K is not zero."""
    known = ANY_SIGN
    for spelling in words.spellings(word):
        for place in range(1, len(spelling) + 1):
            first, second = spelling[:place], spelling[place:]
            if first[-1].shape.cols == first[0].shape.rows and ANY_SIGN not in (
                of_word(theory, first),
                of_word(theory, second),
            ):
                known &= signs.at_least(of_word(theory, second) == POSITIVE and _is_nonzero_sandwich(theory, first))
    return known


def _is_nonzero_sandwich(theory: Theory, word: Word) -> bool:
    """LᵀKL is not zero if K ≻ 0 and L is not zero."""
    return any(
        of_word(theory, core) == POSITIVE and (not outer or invertibility.is_nonzero(Matrix.word(theory, outer)))
        for core, outer in sandwiches(word)
    )


def is_semidefinite(matrix: Matrix, *, strict: bool, depth: int = QUICK_DEPTH) -> bool:
    theory = matrix.theory
    if not matrix.shape.is_square:
        return False
    if not matrix.letters:
        return inequalities.holds(theory, matrix.scalar, strict=strict, depth=depth)
    findings, key = theory.findings, ("semidefinite", matrix, strict, depth)
    if key not in findings:
        findings[key] = False
        theory.spend(4 * len(matrix.terms))
        findings[key] = signs.within(_termwise(matrix), signs.at_least(strict)) or (
            depth > 0 and equations.vanishes(matrix - matrix.T) and any(_ways(matrix, strict, depth - 1))
        )
    return findings[key]


def _of_term(theory: Theory, word: Word, coefficient: Scalar) -> int:
    return signs.times(signs.of(theory, coefficient), of_word(theory, word))


def _termwise(matrix: Matrix) -> int:
    known = NIL
    for term in matrix.terms.items():
        known = signs.plus(known, _of_term(matrix.theory, *term))
    return known


def _ways(matrix: Matrix, strict: bool, depth: int) -> Iterator[bool]:
    """For a symmetric matrix, each line of argument in turn."""
    theory = matrix.theory

    def holds(other: Matrix, strictly: bool = strict) -> bool:
        return is_semidefinite(other, strict=strictly, depth=depth)

    if tables.is_diagonal(matrix):
        yield holds(Matrix.of(theory, tables.any_diagonal_entry(matrix)))
        return
    if similar := inverses.rotated(matrix):
        yield is_semidefinite(similar[1], strict=strict, depth=depth + 1)
        return
    if (value := _at_an_eigenvalue(matrix)) is not None:
        yield holds(Matrix.of(theory, value))
    if strict and inverses.monic(matrix)[1] in theory.invertible:
        yield holds(matrix, False)
    for bound, is_strict in _lower_bounds(matrix):
        yield holds(matrix - bound, strict and not is_strict)
    if stripped := _without_outer_factor(matrix):
        yield holds(stripped[0]) and (not strict or invertibility.is_injective(stripped[1]))
    if blocks.is_in_blocks(matrix) and (grid := blocks.cut(matrix)):
        yield _blocks_hold(grid, strict, depth)
    for other in _schur_partners(matrix, strict, depth):
        yield holds(other)
    if not strict:
        yield _is_multiple_of_projection(matrix)
    yield _is_diagonally_dominant(matrix, strict, depth)
    for first in dict.fromkeys(word[0] for word in matrix.terms if word and word[0].kind == "inverse"):
        outer = inverses.argument_of(first)
        yield holds(outer @ matrix @ outer.T)
    for core, outer in squares.inside(matrix):
        yield holds(core, False) and holds(matrix - outer.T @ core @ outer)
    for term in matrix.summands():
        if signs.within(known := _termwise(term), NONNEGATIVE) and len(matrix.terms) > 2:
            yield holds(matrix - term, strict and known != POSITIVE)


def _at_an_eigenvalue(matrix: Matrix) -> Scalar | None:
    """p(t), if the matrix is a polynomial p in one symmetric word and t stands for any eigenvalue of that."""
    theory, longest = matrix.theory, max(matrix.terms, key=len)
    base = period(longest)
    if base == longest or base != transposed(base) or any(w != base * (len(w) // len(base)) for w in matrix.terms):
        return None
    eigenvalue = theory.bare_atom("real", None, next(theory.numbers))
    eigenvalue.signs = of_word(theory, base)
    return Scalar.sum(c * power_of(eigenvalue, len(word) // len(base)) for word, c in matrix.terms.items())


def _lower_bounds(matrix: Matrix) -> Iterator[tuple[Matrix, bool]]:
    """Matrices c LᵀKL, for a known K ⪰ 0, that share a term with this one; and whether they are ≻ 0."""
    theory = matrix.theory
    eigenvalues = [atom for (kind, _), atom in theory.generators.items() if kind == "eigenvalue"]
    standard = lemmas.semidefinite_for(theory, [*matrix.parts, *eigenvalues])
    for fact, strict in [*theory.semidefinite, *((bound, False) for bound in standard)]:
        if len(fact.terms) < 2:
            continue
        for word, coefficient in matrix.terms.items():
            for core, rest in sandwiches(word):
                size = rest[0].shape.rows if rest else matrix.shape.rows
                if core in fact.terms and size == fact.shape.rows:
                    if signs.within(signs.of(theory, fact.terms[core]), NONZERO):
                        weight = divided(theory, coefficient, fact.terms[core])
                        if signs.within(known := signs.of(theory, weight), NONNEGATIVE):
                            outer = Matrix.word(theory, rest, size)
                            is_strict = strict and known == POSITIVE and invertibility.is_injective(outer)
                            yield outer.T @ fact @ outer * weight, is_strict


def _without_outer_factor(matrix: Matrix) -> tuple[Matrix, Matrix] | None:
    """(K, L) with matrix = LᵀKL, for a letter L."""
    last = next(iter(matrix.terms))[-1:]
    if not last or not all(len(word) > 1 and word[-1:] == last == transposed(word[:1]) for word in matrix.terms):
        return None
    size = last[0].shape.rows
    core = matrix.like(((word[1:-1], c) for word, c in matrix.terms.items()), Shape(size, size))
    return core, Matrix.word(matrix.theory, last)


def _blocks_hold(grid: list[list[Matrix]], strict: bool, depth: int) -> bool:
    """With a pivot ≻ 0, the whole is as definite as the Schur complement."""
    if len(grid) == 1:
        return is_semidefinite(grid[0][0], strict=strict, depth=depth)
    for pivot in sorted(range(len(grid)), key=lambda place: len(grid[place][place].letters)):
        block = grid[pivot][pivot]
        if not any(other for place, other in enumerate(grid[pivot]) if place != pivot):
            holds = is_semidefinite(block, strict=strict, depth=depth)
            return holds and _blocks_hold(blocks.eliminated(grid, pivot, block), strict, depth)
        if is_semidefinite(block, strict=True, depth=depth):
            if _blocks_hold(blocks.eliminated(grid, pivot, inverses.inverse(block.theory, block)), strict, depth):
                return True
    return False


def _schur_partners(matrix: Matrix, strict: bool, depth: int) -> Iterator[Matrix]:
    """m P − c LᵀKL is as definite as m K⁻¹ − c L P⁻¹ Lᵀ, for P ≻ 0, K ≻ 0, c ≥ 0 and m > 0.

    Where m may be 0, the second being ⪰ 0 makes c L zero, so the first is ⪰ 0 too.
    """
    theory = matrix.theory
    for word, coefficient in matrix.terms.items():
        if not signs.within(signs.of(theory, coefficient), NONPOSITIVE):
            continue
        rest, weight = matrix.like(term for term in matrix.terms.items() if term[0] != word), ONE
        if (term := rest.only_term) and not strict and signs.within(signs.of(theory, term[1]), NONNEGATIVE):
            rest, weight = rest.like([(term[0], ONE)]), term[1]
        for core, outer_word in sandwiches(word):
            is_inverse = len(core) == 1 and core[0].kind == "inverse"
            is_simple = is_inverse or (not core and bool(outer_word) and outer_word[0].shape.is_row)
            if is_simple and of_word(theory, core) == POSITIVE and is_semidefinite(rest, strict=True, depth=depth):
                outer = Matrix.word(theory, outer_word, matrix.shape.rows)
                undone = inverses.inverse(theory, Matrix.word(theory, core, outer.shape.rows))
                yield undone * weight + outer @ inverses.inverse(theory, rest) @ outer.T * coefficient


def _is_diagonally_dominant(matrix: Matrix, strict: bool, depth: int) -> bool:
    """Gershgorin, where the entries off the diagonal have one sign, so that the row sums give their total size."""
    theory, size = matrix.theory, matrix.shape.rows
    if not any(letter.kind == "diagonal" for letter in matrix.letters):
        return False
    others = matrix.like(term for term in matrix.terms.items() if any(x.kind != "diagonal" for x in term[0]))
    known = signs.of(theory, tables.any_entry(others))
    if known & NONZERO == NONZERO:
        return False
    margins = matrix @ blocks.ones(theory, Shape(size, UNIT))
    if known & POSITIVE:
        margins = tables.tabulated(theory, margins.shape, lambda i, _: tables.entry(matrix, i, i).scaled(2)) - margins
    return inequalities.holds(theory, tables.any_entry(margins), strict=strict, depth=depth)


def _is_multiple_of_projection(matrix: Matrix) -> bool:
    """A symmetric M with M² = cM for some c > 0 is MᵀM / c."""
    theory, square = matrix.theory, matrix @ matrix
    _, unit = inverses.monic(matrix)
    word = next((word for word, coefficient in unit.terms.items() if coefficient == ONE), None)
    if word is None or word not in square.terms:
        return False
    ratio = divided(theory, square.terms[word], matrix.terms[word])
    return signs.of(theory, ratio) == POSITIVE and equations.vanishes(square - matrix * ratio)
