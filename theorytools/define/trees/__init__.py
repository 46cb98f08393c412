"""Shattered trees."""
