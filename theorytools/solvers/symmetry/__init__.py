"""Automorphisms and isomorphisms, for searches that skip symmetric cases.

- ``search``: individualisation and refinement, which all the others use.
- ``graphs``: what that search needs of a graph: refinement, and the exact test of a permutation.
- ``sides``: the same for a packed table of splits, which is too large to list as a graph.
- ``groups``: the group of a graph or of a table, with orbits and stabilisers.
- ``orbital_branching``: the top levels of a search for a set, with symmetric cases left out.

``checkers/symmetry.py`` checks the generators that a proof cites.
"""
