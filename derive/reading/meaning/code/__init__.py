"""NumPy input, which keeps NumPy's meaning."""
