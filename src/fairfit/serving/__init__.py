"""A model in use: from Python, for a file, and behind a page and a JSON endpoint."""
