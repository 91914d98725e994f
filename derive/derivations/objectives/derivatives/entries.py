"""The derivative by one entry, row or column of a variable, as in ∂J/∂θⱼ."""

from derive import expr as ex
from derive.algebra.forms import column_of, entry_of, replaced, with_subscripts
from derive.derivations.objectives.derivatives.gradients import write_gradient_steps
from derive.derivations.objectives.problem.problem import Problem
from derive.expr import DeriveError, Expr, Relation, Symbol, latex


def write_entry_steps(problem: Problem, text: str) -> tuple[Symbol, Expr]:
    """The derivative by the part of the one variable that `text` names, as it is printed, and its value."""
    (whole,), part = problem.variables, problem.board.read(text)
    entry = _as_entry(problem, part)
    if entry is None or entry.arg is not whole or not problem.f.shape.is_scalar:
        raise DeriveError(f"{text} is not a variable, nor a part of one")
    problem.board.title = f"Derivative with respect to ${latex(part)}$"
    gradient = write_gradient_steps(problem, whole, with_matrices=not whole.shape.is_column)
    own = _picked(problem, whole, entry)
    value = replaced(ex.rewrite(problem.simplest(_picked(problem, gradient, entry)), with_subscripts), own, part)
    if part.shape.is_scalar:
        label = rf"\frac{{\partial}}{{\partial {latex(part)}}} {latex(problem.f)}"
        problem.board.step(f"{label} = {problem.spelling.text(value)}", "take that entry")
    else:
        label, slope = rf"\nabla_{{{latex(part)}}} {latex(problem.f)}", ex.Derivative(problem.f, whole)
        picked = ex.Entry(slope, entry.row, entry.col)
        side = "column" if entry.row is None else "row"
        problem.step(
            Relation("=", picked.T if entry.row else picked, value), f"take the {side} that holds ${latex(part)}$"
        )
    return Symbol(label, value.shape, False), value


def _as_entry(problem: Problem, part: Expr) -> ex.Entry | None:
    match part if isinstance(part, ex.Entry) else problem.tidy(ex.primitive(part)):
        case ex.Entry() as entry:
            return entry
        case ex.Product((ex.Transpose(matrix), ex.Basis(_, row))):
            return ex.Entry(matrix, row, None)
        case ex.Product((matrix, ex.Basis(_, col))):
            return ex.Entry(matrix, None, col)
    return None


def _picked(problem: Problem, matrix: Expr, entry: ex.Entry) -> Expr:
    """That part of this matrix. A row comes as a column."""
    indices = [index for index in (entry.col, entry.row) if index is not None]
    # A sum in the matrix may run over the same letter, which substitution then renames.
    spare = [ex.integer_symbol(name) for name in ("first", "second")]
    if matrix.shape.is_column:
        picked = entry_of(matrix, spare[0])
    else:
        picked = column_of(matrix.T if entry.col is None else matrix, spare[0], problem.tidy)
        picked = entry_of(picked, spare[1]) if len(indices) == 2 else picked
    return problem.tidy(ex.substitute(picked, dict(zip(spare, indices, strict=False))))
