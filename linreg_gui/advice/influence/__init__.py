"""The check for influential rows."""
