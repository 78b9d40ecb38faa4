"""The ways to estimate the coefficients of a Problem."""
