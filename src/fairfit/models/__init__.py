"""Model families, one module each: how it is built, encoded, exported and explained."""
