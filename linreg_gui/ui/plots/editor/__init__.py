"""The figure editor: a plot at its printed size, between its settings."""
