"""From files as people save them to typed tables, and the schema that they must fit."""
