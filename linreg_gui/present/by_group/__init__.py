"""The tables and plots of the same model for each group, or for several responses."""
