"""Least squares on the levels of a few categories, without building their dummies."""
