"""Littlestone dimension, with a scale and with randomisation."""
