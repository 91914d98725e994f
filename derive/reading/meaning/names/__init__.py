"""Names with their scripts: symbols, entries, families and definitions."""
