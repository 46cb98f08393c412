"""Threshold dimension."""
