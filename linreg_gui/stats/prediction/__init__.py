"""Predicting new cases from a fitted or saved model."""
