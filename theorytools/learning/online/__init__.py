"""Online learning: the values of games, the learners, and their worst sequences."""
