"""What the Predict tab shows."""
