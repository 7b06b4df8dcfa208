"""Whom a model fails, and whether that is more than chance."""
