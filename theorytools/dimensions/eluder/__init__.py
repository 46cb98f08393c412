"""Eluder dimension and threshold dimension."""
