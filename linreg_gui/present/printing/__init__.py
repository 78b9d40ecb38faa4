"""A figure in the style that the user has chosen for print."""
