"""Cutting delimited and aligned text into cells."""
