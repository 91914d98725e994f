"""Formulas as a textbook has them. Nothing here writes a step, and nothing here is trusted."""
