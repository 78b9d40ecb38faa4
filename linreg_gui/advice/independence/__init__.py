"""The check for correlated errors."""
