"""The passes from a formula as written to the operations that should really be carried out."""

from derive.codegen.effort import require_feasible
from derive.codegen.lowering.brevity import with_brief_solvers
from derive.codegen.lowering.matrices import Lowering
from derive.codegen.lowering.structure import Structures
from derive.codegen.rewriting.norms import with_scaled_norms
from derive.codegen.rewriting.preparation import prepared
from derive.codegen.rewriting.projections import with_projections_shared
from derive.codegen.rewriting.stabilising import stabilised
from derive.codegen.rewriting.vectorising import vectorised
from derive.expr import Expr, Givens


def lowered(expr: Expr, givens: Givens, *, brief: bool = False) -> Expr:
    """A tree with the same value. `brief` prefers short routines to the quickest."""
    structures = Structures(givens)
    rewritten = with_scaled_norms(stabilised(with_projections_shared(vectorised(prepared(expr, givens)))))
    tree = Lowering(structures).lower(rewritten)
    require_feasible(tree)
    return with_brief_solvers(tree, structures) if brief else tree
