"""Claims as sympy expressions and as LaTeX."""
