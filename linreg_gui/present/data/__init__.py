"""What the Data tab shows."""
