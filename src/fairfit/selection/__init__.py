"""Choosing a model from out-of-fold predictions: blend, calibration, threshold and intervals."""
