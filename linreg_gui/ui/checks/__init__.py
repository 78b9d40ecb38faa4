"""The verdict cards, the Checks tab and the preview of a remedy."""
