"""Maximum, ample and intersection-closed classes."""
