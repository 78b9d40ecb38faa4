"""Linreg from Python: pandas DataFrames in and out. docs/python.md is its manual."""
