"""The shapes that most dimensions have, each with its search."""
