"""What the Compare tab shows."""
