"""Reading files into typed tables, and the schema that they must fit."""
