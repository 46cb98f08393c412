"""The steps of a proof of an inequality, and their checker. Start with ``steps.py``."""
