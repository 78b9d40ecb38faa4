"""A calibration curve, its limits, and the unknowns that are read off it."""
