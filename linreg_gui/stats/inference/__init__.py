"""Standard errors, tests, intervals and measures of fit."""
