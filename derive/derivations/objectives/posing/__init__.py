"""From an objective as the author typed it to a problem."""
