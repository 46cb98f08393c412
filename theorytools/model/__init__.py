"""Rules, learners and distributions: what the searches and the checkers both run."""
