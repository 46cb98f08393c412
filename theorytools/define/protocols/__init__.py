"""Online protocols: any loss and any feedback.

- ``declaration``: ``tt.define.protocol``, and the choice of a search.
- ``tables``: the user's functions as a table, and its symmetries.
- ``game``: a table with a class and a setting, in integers.
- ``deterministic``, ``kernels``: deterministic learners, by one compiled search.
- ``randomized``: randomised learners, by ``revealed`` if the feedback gives the outcome away, and
  else by ``sequence_form``.
"""
