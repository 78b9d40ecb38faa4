"""A Grid, measured for a page and written in each format."""
