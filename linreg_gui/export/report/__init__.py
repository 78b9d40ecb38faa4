"""A report's content, and its HTML."""
