"""The Data tab: the grid, its edits, how the file was read, and views for exploring."""
