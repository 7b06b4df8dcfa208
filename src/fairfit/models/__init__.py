"""Encoding, fitting, choosing and blending models."""
