"""Results as Lean 4 proofs. ``definitions/`` and ``checkers/`` hold the Lean sources."""
