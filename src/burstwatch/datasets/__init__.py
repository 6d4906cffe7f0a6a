"""Labelled data, and the training samples made from it."""
