"""Files and pasted text to a typed dataset, with a module for each format."""
