"""A fairfit project on disk: making it, upgrading it, and working with its versions."""
