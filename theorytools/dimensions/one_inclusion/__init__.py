"""The one-inclusion graph."""
