"""Packing numbers."""
