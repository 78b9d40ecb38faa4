"""What each table, figure and report contains, apart from how it is drawn."""
