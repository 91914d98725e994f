"""Text and givens to the shape-checked tree.

`text` turns characters into a syntax tree with no meanings in it, and `meaning` reads that under the givens.
"""

from derive.reading.editing import Edit, small_edits
from derive.reading.meaning.claims.relations import Link
from derive.reading.meaning.guessing.unspecified import Undefined
from derive.reading.names import python_name
from derive.reading.setting import Given
from derive.reading.statements import (
    Formula,
    Sides,
    Statement,
    about_any_function,
    as_data_matrix,
    read_claim,
    read_definitions,
    read_expression,
    read_givens,
    split_chain,
    under_other_conventions,
)
from derive.reading.text.parser import parse
