"""Choosing the command, and turning each way that it can end into an exit status."""

import argparse
import io
import os
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..core.errors import CertificateError, TooLarge, Undecided, Unfinished
from . import commands
from .output import Status, complain

EPILOG = """examples:
  theorytools analyze "thresholds(7)"
  theorytools compute "seq_fat(1/2)" table.csv --save result.json
  theorytools verify result.json
  theorytools check "ldim <= vc" --max-points 4

exit status: 0 done, holds, found or all proved; 1 refuted, none or wrong evidence; 2 bad input;
3 unknown, or stated without evidence
Run `theorytools COMMAND --help` for a command's options."""


def build_parser() -> argparse.ArgumentParser:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        "theorytools",
        description="Exact dimensions, covers, games and conjecture checking for learning theory.",
        epilog=EPILOG,
        formatter_class=style,
    )
    parser.add_argument("--version", action="version", version=f"theorytools {__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        text, mark, examples = (module.__doc__ or "").partition("examples:")
        command = choices.add_parser(
            found.name.replace("_", "-"),
            help=text.partition("\n")[0],
            description=text,
            epilog=mark + examples,
            formatter_class=style,
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print JSON, for a script")
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        args = build_parser().parse_args(arguments)
        return int(args.run(args))
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return complain("interrupted", Status.INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python flushes once more when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.PIPE_CLOSED
    except CertificateError as error:
        return complain(f"the evidence is wrong: {error}", Status.NO)
    except (Unfinished, Undecided, TooLarge, MemoryError) as error:
        return complain(str(error) or "out of memory", Status.UNKNOWN)
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return complain(reason, Status.BAD_INPUT)
    except (ValueError, TypeError, ArithmeticError, ModuleNotFoundError) as error:
        return complain(str(error), Status.BAD_INPUT)
    except Exception:
        # Python's own status for this is 1, which a script would read as "refuted".
        traceback.print_exc()
        return complain("this is a bug; please report it", Status.BUG)
