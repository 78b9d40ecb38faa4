"""Estimates that withstand outliers."""
