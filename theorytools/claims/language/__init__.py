"""The claim language: its syntax, its names and its values."""
