"""Saving a dataset, without ever leaving half a file."""
