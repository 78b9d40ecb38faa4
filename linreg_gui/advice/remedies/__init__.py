"""Changes to a model that are tried before they are offered."""
