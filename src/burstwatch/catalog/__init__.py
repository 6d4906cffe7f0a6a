"""The catalog: one SQLite file of what was scanned, what was found, and what people said about it."""
