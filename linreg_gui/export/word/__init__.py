"""Word documents, with real tables and headings."""
