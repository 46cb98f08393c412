"""Planning, running and reporting a search."""
