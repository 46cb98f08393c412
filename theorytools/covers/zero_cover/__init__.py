"""0-covers."""
