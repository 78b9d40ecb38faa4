"""Files to a typed Dataset and back, and edits to it."""
