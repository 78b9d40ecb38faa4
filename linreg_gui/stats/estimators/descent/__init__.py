"""Planning, running and judging a gradient descent."""
