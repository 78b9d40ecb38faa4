"""The user's inputs, their undo history and their saved forms."""
