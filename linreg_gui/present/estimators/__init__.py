"""How each estimator is presented: its words, figures, JSON and scripts."""
