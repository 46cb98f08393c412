"""Maximum independent sets, by branch and bound."""
