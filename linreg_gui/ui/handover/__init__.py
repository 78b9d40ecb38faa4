"""Reports, workbooks, scripts and formulas, for those who do not have Linreg."""
