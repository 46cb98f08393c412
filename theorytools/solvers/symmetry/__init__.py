"""Automorphism groups of coloured graphs and of tables, for searches that skip symmetric cases.

- ``groups``: the entries, with orbits and stabilisers.
- ``orbital_branching``: the top levels of a search for a set, with symmetric cases left out.
- ``generators``: the search for generators, by individualisation and refinement.
- ``refinement``: the graph, its equitable partitions, and the exact test of a permutation.

``checkers/symmetry.py`` checks the generators that a proof cites.
"""
