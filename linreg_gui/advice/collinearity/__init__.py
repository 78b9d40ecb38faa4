"""The check for multicollinearity."""
