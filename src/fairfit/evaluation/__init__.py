"""How good a model is, what it depends on, and whether it beats another."""
