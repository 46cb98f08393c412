"""Exact learning by queries."""
