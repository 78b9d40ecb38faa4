"""A forecast, and the future values that it needs."""
