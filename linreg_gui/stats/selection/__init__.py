"""Comparing models, cross-validating them and choosing terms."""
