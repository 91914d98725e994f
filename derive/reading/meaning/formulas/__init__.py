"""Expressions, from numbers and products to sums, calls and derivatives."""
