"""How much is read. Each limit counts work, so it is the same on every machine."""

CHARACTERS = 50_000
"""In one claim, formula or given."""
GIVENS = 1_000
NESTING = 60
"""Of brackets, braces and scripts."""
DEPTH = 200
"""Of the tree, once definitions are put in."""
DIGITS = 1_000
"""In one number, counting those that an exponent such as 1e9 adds."""
OPERATORS = 20
"""Sums, products, limits and extremes in one term."""
SIZE = 30
"""Operations in one size, such as n(d + 1)."""
STEPS = 100_000
"""Pieces of syntax that are read, over all attempts."""
EXPANSION = 50_000
"""Nodes made by putting arguments into definitions."""
ORDER = 12
"""Of a derivative."""
READINGS = 16
"""Of one ambiguous text."""
ATTEMPTS = 200
"""To fit shapes to undeclared symbols. A long text gets fewer."""
RIVAL_ATTEMPTS = 24
"""The same, for each other reading of a claim that has failed."""
RIVAL_CHARACTERS = 8_000
"""In all those readings together."""
