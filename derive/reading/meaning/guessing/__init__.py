"""What the text suggests for the names that no given declares."""
