"""Whether a shipped model still works, told from its file and some new rows."""
