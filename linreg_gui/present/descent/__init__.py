"""What the Descent tab shows."""
