"""Trees and queries: one search of a table of nodes and weighted sides serves both."""
