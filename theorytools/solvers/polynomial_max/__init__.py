"""The maximum of a piecewise polynomial over the simplex."""
