"""The same model for each group, or for several responses."""
