"""A lowered tree as Python: a function to call, or a module to paste."""
