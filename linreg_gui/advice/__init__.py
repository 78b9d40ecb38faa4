"""Verdicts on a fit, their wording and their remedies."""
