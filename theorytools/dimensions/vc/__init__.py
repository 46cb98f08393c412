"""VC dimension and fat-shattering dimension."""
