"""Lowered trees as NumPy code. A row or a column is 1-D, and whole numbers are Python's, which do not overflow."""

from fractions import Fraction
from typing import Any

from derive import expr as ex
from derive.codegen.rewriting.preparation import IN_NUMPY
from derive.codegen.trees.arrays import Monomials, Stack, Window
from derive.codegen.trees.chains import transpose
from derive.codegen.trees.kernel import DEFAULTS, ROUTINES, Kernel
from derive.codegen.trees.whole_numbers import EXACT_FUNCTIONS, counted, is_exact, is_whole
from derive.codegen.writing.names import Names
from derive.codegen.writing.scopes import Binding, Code, ScopedPrinter
from derive.expr import Expr, Shape, Symbol


class NumPyPrinter(ScopedPrinter):
    """Beside the bindings, a template may ask for `{0:matrix}`: the value as a 2-D array."""

    def __init__(self, root: Expr, names: Names, diagonal_symbols: list[Symbol]) -> None:
        super().__init__(root, names)
        self.diagonal_symbols, self.exact = diagonal_symbols, is_exact(root)
        self.has_solver = any(isinstance(node, Kernel) and ROUTINES[node.name].solves for node in ex.walk(root))

    def fill(self, template: str, *parts: Any, binding: Binding = Binding.ATOM) -> Code:
        return Code(self.format(template, *parts).replace(".T.T", ""), binding)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "matrix":
            rows, columns = value.shape.is_row, value.shape.is_column
            template = ("{}", "{:atom}[:, None]", "{:atom}[None, :]", "np.array([[{}]], float)")[2 * rows + columns]
            return self.format(template, value)
        return super().format_field(value, format_spec)

    def print_node(self, expr: Expr) -> Code:
        if isinstance(expr, Kernel):
            return self._kernel(expr)
        for printer in self._leaf, self._arithmetic, self._entrywise, self._matrix, self._loop:
            if code := printer(expr):
                return code
        raise ex.DeriveError(f"{ex.latex(expr)} has no NumPy form")

    def _kernel(self, call: Kernel) -> Code:
        if call.name == "sealed":
            return self.code(*call.arguments)
        routine, arguments = ROUTINES[call.name], list(call.arguments)
        while call.name in DEFAULTS and arguments[-1] is DEFAULTS[call.name][len(arguments) - 1]:
            arguments.pop()
        template = (self.has_solver and routine.beside_solvers) or routine.code
        template = template.replace("{all}", ", ".join(["{}"] * len(arguments)))
        is_infix = " @ " in template or " * " in template
        parts = self._broadcast(call.arguments, call.shape) if routine.broadcasts else arguments
        return self.fill(template, *parts, binding=Binding.PRODUCT if is_infix else Binding.ATOM)

    def _leaf(self, expr: Expr) -> Code | None:
        match expr:
            case ex.Number(value):
                return self._number(value)
            case ex.Constant("pi"):
                return Code("np.pi")
            case ex.DiagonalOf(Symbol() as matrix) if matrix in self.diagonal_symbols:
                return Code(self.names.of(matrix))
            case Symbol():
                return self.fill("np.diag({})" if expr in self.diagonal_symbols else "{}", self.names.of(expr))
            case ex.Zero(shape) | ex.Ones(shape):
                return self.fill("np.zeros({})" if isinstance(expr, ex.Zero) else "np.ones({})", self._shape(shape))
            case ex.Identity(size):
                return self.fill("np.eye({})", self.names.size(size))
            case Window(size, offset):
                return self.fill("np.eye({0} - 1, {0}, {1})", self.names.size(size), str(offset))
            case ex.Basis(size, index):
                template = "basis_vector({}, {})[0]" if expr.shape.is_scalar else "basis_vector({}, {})"
                return self.fill(template, self.names.size(size), index)
        return None

    def _number(self, value: Fraction) -> Code:
        if value.denominator == 1:
            return Code(str(value), Binding.SIGNED if value < 0 else Binding.ATOM)
        if self.exact:
            return Code(f"Fraction({value.numerator}, {value.denominator})")
        is_decimal = value > 0 and Fraction(repr(float(value))) == value
        return Code(repr(float(value))) if is_decimal else Code(str(value).replace("/", " / "), Binding.PRODUCT)

    def _shape(self, shape: Shape) -> str:
        sides = [self.names.size(side) for side in shape if side is not ex.UNIT]
        return sides[0] if len(sides) == 1 else f"({', '.join(sides)})"

    def _arithmetic(self, expr: Expr) -> Code | None:
        match expr:
            case ex.Add(terms):
                parts = self._broadcast([t.arg if isinstance(t, ex.Negate) else t for t in terms], expr.shape)
                signs = ["-" if isinstance(term, ex.Negate) else "+" for term in terms]
                first = "-{:power}" if signs[0] == "-" else "{}"
                template = first + "".join(f" {sign} {{:product}}" for sign in signs[1:])
                return self.fill(template, *parts, binding=Binding.SUM)
            case ex.Negate(arg):
                return self.fill("-{:power}", arg, binding=Binding.SIGNED)
            case ex.Product(factors) | ex.Hadamard(factors):
                template = " * ".join(["{:signed}"] * len(factors))
                return self.fill(template, *self._broadcast(factors, expr.shape), binding=Binding.PRODUCT)
            case ex.Quotient(top, bottom) if self.exact:
                return self.fill("Fraction({}, {})", top, bottom)
            case ex.Quotient(top, bottom):
                parts = self._broadcast((top, bottom), expr.shape)
                return self.fill("{:product} / {:signed}", *parts, binding=Binding.PRODUCT)
            case ex.Power(base, exponent) if not base.shape.is_scalar:
                return self.fill("matrix_power({}, {})", base, exponent)
            case ex.Power(base, exponent) | ex.EntryPower(base, exponent):
                return self._power(base, exponent)
        return None

    def _power(self, base: Expr, exponent: Expr) -> Code:
        """Python's own numbers would give a complex number for a root, and grow without end in a tower."""
        is_plain = not is_exact(base) or (isinstance(exponent, ex.Number) and is_whole(exponent))
        if self.exact and not is_plain:
            return self.fill("power({}, {})", base, exponent)
        template = "{:atom} ** {:signed}" if is_plain else "np.float64({}) ** {:signed}"
        return self.fill(template, base, exponent, binding=Binding.POWER)

    def _broadcast(self, operands: Any, shape: Shape) -> list[Expr | Code]:
        """Leave to NumPy what the formula repeats by a factor of ones, as long as one operand has the full shape."""
        if not any(operand.shape == shape and _repeated(operand) is None for operand in operands):
            return list(operands)
        parts = [_repeated(operand) or operand for operand in operands]
        is_matrix = not (shape.is_row or shape.is_column)
        stands_up = [is_matrix and part.shape.is_column and part.shape.is_vector for part in parts]
        return [self.fill("{:matrix}", part) if up else part for part, up in zip(parts, stands_up, strict=True)]

    def _entrywise(self, expr: Expr) -> Code | None:
        match expr:
            case ex.Apply(function, arg) | ex.Derived(function, arg):
                if function in EXACT_FUNCTIONS and is_exact(arg):
                    return self.fill(EXACT_FUNCTIONS[function], arg)
                template = IN_NUMPY.get(function, f"np.{function}({{}})")
                is_large = is_exact(arg) and not (isinstance(arg, ex.Number) and arg.value < 2**53)
                return self.fill(template, self.fill("float({})", arg) if is_large else arg)
            case ex.Pairwise(operation, left, right):
                function = operation if is_exact(expr) else f"np.{operation}imum"
                return self.fill("{}({}, {})", function, *self._broadcast((left, right), expr.shape))
            case ex.Factorial(arg):
                return self.fill("factorial({})", arg)
            case ex.Binomial(top, bottom):
                return self.fill("binomial({}, {})", top, bottom)
            case ex.Entry(arg, row, column):
                indices = [self._position(*pair) for pair in zip((row, column), arg.shape, strict=True)]
                return self.fill("{:atom}[{}]", arg, ", ".join(filter(None, indices)).removesuffix(", :"))
        return None

    def _position(self, index: Expr | None, size: ex.Size) -> str:
        if index is None:
            return "" if size is ex.UNIT else ":"
        if number := counted(index, int(size) if size.is_Integer else 1):
            return str(number - 1)
        return self.format("position({}, {})", index, self.names.size(size))

    def _matrix(self, expr: Expr) -> Code | None:
        match expr:
            case ex.Transpose(arg):
                return self.code(arg) if arg.shape.is_vector else self.fill("{:atom}.T", arg)
            case ex.DiagonalMatrix(arg) | ex.DiagonalOf(arg):
                return self.fill("np.diag({})", arg)
            case ex.Vec(arg):
                return self.fill('{:atom}.ravel(order="F")', arg) if not arg.shape.is_scalar else self.code(arg)
            case ex.Determinant(arg):
                return self.fill("scipy.linalg.det({})", arg)
            case ex.Rank(arg):
                return self.fill("int(np.linalg.matrix_rank({:matrix}))", arg)
            case ex.Eigenvalue(arg, index) | ex.SingularValue(arg, index):
                function = "eigenvalues" if isinstance(expr, ex.Eigenvalue) else "singular_values"
                return self.fill("{}({:matrix})[{}]", function, arg, self._position(index, arg.shape.cols))
            case ex.PseudoInverse(arg):
                return self._from_matrix(self.format("scipy.linalg.pinv({:matrix})", arg), expr.shape)
            case ex.Kronecker(left, right):
                return self._from_matrix(self.format("np.kron({:matrix}, {:matrix})", left, right), expr.shape)
            case Monomials(matrix, scales, _):
                return self.fill("monomials({:matrix}, {}, {})", matrix, scales, repr(expr.runs))
            case ex.Block(rows):
                return self._block(rows, expr.shape)
        return None

    def _block(self, rows: tuple[tuple[Expr, ...], ...], shape: Shape) -> Code:
        blocks = [block for row in rows for block in row]
        are_scalars = all(block.shape.is_scalar for block in blocks)
        if shape.is_vector:
            listed = ", ".join(self.format("{}", block) for block in blocks)
            return self.fill("np.array([{}], float)" if are_scalars else "np.hstack([{}])", listed)
        if len(rows) == 1 and not shape.is_scalar and any(block.shape.is_column for block in blocks):
            return self.fill("np.column_stack([{}])", ", ".join(self.format("{}", block) for block in blocks))
        cell = "{}" if are_scalars else "{:matrix}"
        grid = ", ".join(f"[{', '.join(self.format(cell, block) for block in row)}]" for row in rows)
        return self._from_matrix(f"np.array([{grid}], float)" if are_scalars else f"np.block([{grid}])", shape)

    def _from_matrix(self, text: str, shape: Shape) -> Code:
        return Code(text + ("[0, 0]" if shape.is_scalar else ".ravel()" if shape.is_vector else ""))

    def _loop(self, expr: Expr) -> Code | None:
        match expr:
            case Stack(index, size, body):
                rows = self.loop(index, f"inclusive(1, {self.names.size(size)})", body)
                may_be_empty = not size.is_Atom and not body.shape.is_scalar
                reshaped = f".reshape({self._shape(expr.shape)})" if may_be_empty else ""
                return self.fill("np.array([{}], float){}", rows, reshaped)
            case ex.Reduce(operation, index, lower, upper, body):
                terms = self.loop(index, self.format("inclusive({}, {})", lower, upper), body)
                if body.shape.is_scalar:
                    return self.fill("{}({})", "math.prod" if operation == "product" else operation, terms)
                if operation == "sum":
                    return self.fill("sum(({}), {})", terms, ex.Zero(body.shape))
                return self.fill("running_product(({}), {})", terms, ex.Identity(body.shape.rows))
        return None


def _repeated(expr: Expr) -> Expr | None:
    """The scalar, row or column that a factor of ones repeats."""
    match expr:
        case ex.Ones():
            return ex.ONE
        case ex.Zero():
            return ex.ZERO
        case ex.Product(factors) if any(isinstance(factor, ex.Ones) for factor in factors):
            return ex.multiply(factor for factor in factors if not isinstance(factor, ex.Ones))
        case Kernel("outer", (column, row)) if isinstance(column, ex.Ones) or isinstance(row, ex.Ones):
            kept = row if isinstance(column, ex.Ones) else column
            return _repeated(kept) or kept
        case ex.Transpose(arg) if (part := _repeated(arg)) is not None:
            return transpose(part)
    return None
