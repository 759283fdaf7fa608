"""Finds the distributions that could have produced some observations."""
