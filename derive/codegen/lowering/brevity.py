"""For code that people paste: a short routine where a factorisation is used only once."""

from collections import Counter

from derive.codegen.lowering.structure import Structures
from derive.codegen.trees.kernel import Kernel, kernel
from derive.expr import ONE, ZERO, Expr, Node, rewrite, walk


def with_brief_solvers(tree: Expr, structures: Structures) -> Expr:
    uses = Counter(child for node in walk(tree) for child in node.children)

    def shortened(node: Node) -> Node:
        match node:
            case Kernel(use, (Kernel() as factored, right)) if uses[factored] == 1:
                return _brief(use, factored, right, structures) or node
        return node

    return rewrite(tree, shortened)


def _brief(use: str, factored: Kernel, right: Expr, structures: Structures) -> Expr | None:
    match use, factored.name, factored.arguments:
        case "solve", "factorize", (M, shift):
            return kernel("solve_system", M if shift is ZERO else kernel("add_diagonal", M, shift), right)
        case "fit", "gram", (A, penalty, weights) if weights is ONE and penalty.shape.is_scalar:
            return kernel("fit_coefficients", A, right, penalty)
        case "spread", "gram", (A, penalty, weights) if weights is ONE and structures.is_never_zero(penalty):
            return kernel("fit_coefficients", A.T, right, penalty) if penalty.shape.is_scalar else None
    return None
