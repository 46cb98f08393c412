"""The growth function."""
