"""Saving reports, workbooks and scripts from the window."""
