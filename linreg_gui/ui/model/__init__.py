"""The panel in which the model is chosen."""
