"""Plots and tables of each predictor's effect."""
