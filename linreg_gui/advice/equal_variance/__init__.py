"""The check for heteroscedasticity."""
