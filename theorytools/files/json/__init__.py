"""The JSON format, in which every object can be saved."""
