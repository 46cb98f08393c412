"""Exact linear programs and matrix games."""
