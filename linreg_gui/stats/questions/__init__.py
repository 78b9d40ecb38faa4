"""Questions put to a fit. Each is a matrix L, and its answer is Lb with variance LVL′."""
