"""A page and a JSON endpoint for one model file."""
