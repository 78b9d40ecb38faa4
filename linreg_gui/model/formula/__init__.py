"""Formulas and expressions: their trees, their parsers and edits to them."""
