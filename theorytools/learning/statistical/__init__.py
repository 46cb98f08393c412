"""Learning from independent samples: risk, stability and optimal rules."""
