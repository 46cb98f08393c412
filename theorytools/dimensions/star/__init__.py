"""The star number and the hollow star number."""
