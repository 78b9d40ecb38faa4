"""Fitting a model, and all that is inferred from the fit."""
