"""The one path from a raw table to predictions, and the file that holds it."""
