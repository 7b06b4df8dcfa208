"""The screen for target leakage: columns that predict the target far better than honest ones do."""

from fairfit.preparation.leaks.screen import find_leaks

__all__ = ["find_leaks"]
