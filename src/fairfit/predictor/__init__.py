"""The one path from a raw table to predictions."""
