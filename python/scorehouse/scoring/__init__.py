"""Scores one record in plain Python, with no warehouse."""
