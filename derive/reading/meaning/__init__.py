"""From a syntax tree to an expression, under the givens. Each module registers the kinds of syntax that it reads."""

from derive.reading.meaning.code import numpy_code
from derive.reading.meaning.formulas import atoms, terms
from derive.reading.meaning.names import scripts
