"""A look at a table before any model: its columns, what goes together, and what looks wrong."""
