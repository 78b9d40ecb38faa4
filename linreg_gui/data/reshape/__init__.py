"""Changing a table's shape: stacking, transposing, filling down and summarising."""
