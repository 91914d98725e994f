"""What is stated about expressions, in a claim or in a given."""
