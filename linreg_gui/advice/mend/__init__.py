"""Mend it for me: following the remedies to the simplest model that passes the checks."""
