"""The functions of ``tt.solvers``: they read a user's input, and return a ``Result``."""
