"""The layout of a model file and its migrations, apart from the classes in use."""
