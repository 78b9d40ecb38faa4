"""Edits to a project's table: making them, recording them, and doing them again on a reload."""
