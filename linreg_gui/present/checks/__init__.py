"""What the Checks tab shows."""
