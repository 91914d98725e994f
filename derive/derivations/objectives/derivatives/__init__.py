"""The steps to a gradient or a Hessian."""
