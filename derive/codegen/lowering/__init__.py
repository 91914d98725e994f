"""The choice of solvers and of the order of products."""
