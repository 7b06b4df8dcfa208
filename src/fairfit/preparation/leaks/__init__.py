"""The screen for target leakage. It finds near-exact leaks; a merely strong feature passes."""

from fairfit.preparation.leaks.classification import find_classification_leaks
from fairfit.preparation.leaks.regression import find_regression_leaks

__all__ = ["find_classification_leaks", "find_regression_leaks"]
