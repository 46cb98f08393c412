"""Eluder dimension."""
