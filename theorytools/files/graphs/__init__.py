"""Reading a class of sets: a set system, or the neighbourhoods of a graph."""
