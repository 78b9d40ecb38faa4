"""What is to be fitted: formulas, options and the design they imply."""
