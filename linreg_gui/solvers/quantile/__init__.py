"""Quantile regression, solved exactly."""
