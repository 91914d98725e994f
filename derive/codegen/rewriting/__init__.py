"""Passes that keep a formula mathematical, and change it into one that is quicker or loses fewer digits."""
