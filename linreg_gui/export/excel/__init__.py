"""Workbooks and spreadsheet formulas."""
