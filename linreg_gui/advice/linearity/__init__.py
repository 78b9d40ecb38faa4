"""The check for a missed curve."""
