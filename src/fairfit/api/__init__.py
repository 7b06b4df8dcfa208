"""fairfit from Python: the same calls as the stages and commands, in one process."""
