"""Shattered sets."""
