"""The steps to a minimiser, or to what holds in its place: a module for each kind of objective and of argument."""
