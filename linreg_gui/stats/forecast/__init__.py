"""Carrying a series on: its next periods, their bands, and a test on its past."""
