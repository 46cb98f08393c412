"""Compile the searches now, so that no later call waits for them.

It takes some minutes, once after installing. Without it, small inputs are answered at once, and
a search is compiled when it is first given a large one.

examples:
  theorytools warm-up
"""

from argparse import ArgumentParser, Namespace
from time import monotonic

from ..output import Status, print_json


def add_arguments(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: Namespace) -> int:
    from ...analysis.warm_up import warm_up

    started, done = monotonic(), []
    for stage in warm_up():
        done.append(stage)
        if not args.json:
            print(f"{stage}: ready after {monotonic() - started:.0f} s")
    if args.json:
        print_json({"ready": done})
    return Status.YES
