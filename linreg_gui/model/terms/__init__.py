"""The functions that a formula may use, and their values on a dataset."""
