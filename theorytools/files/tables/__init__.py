"""Reading a class from a table."""
