"""Starting the program, and what shows before a table is open."""
