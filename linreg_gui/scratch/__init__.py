"""Arrays that memory has no room for, kept in scratch files."""
