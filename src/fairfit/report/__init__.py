"""The results in words and charts."""
