"""Memoised games whose positions are subclasses."""
