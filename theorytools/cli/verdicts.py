"""What ``check`` and ``find`` have in common."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ..files.saving import save
from . import arguments, inputs
from .output import Status, print_json

STATUSES = {
    "holds": Status.YES,
    "found": Status.YES,
    "refuted": Status.NO,
    "none": Status.NO,
    "unknown": Status.UNKNOWN,
}


def decide(search: Callable[..., Any], statement: str, args: Namespace) -> Status:
    inputs.prepare(args)
    over, parameters = inputs.scope(args), inputs.parameters(args)
    if arguments.certifies(args):
        parameters["certify"] = True
    verdict = search(statement, over, where=args.where, timeout=args.timeout, **parameters)
    if args.json:
        print_json(verdict)
    else:
        print(verdict)
    if args.save:
        save(verdict, args.save)
    return STATUSES[verdict.status]
