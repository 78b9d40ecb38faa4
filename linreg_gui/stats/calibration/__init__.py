"""Reading a fitted line backwards, as a laboratory does."""
