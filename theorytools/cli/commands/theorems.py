"""List, show and check the published statements of the library.

WORDS is the name of an entry, or words from its source or title. One entry is shown in full, and
several are listed. With --check, the exit status is 0 if each holds, 1 if one is refuted, and 3 if
one is unknown. A statement of algebra is also proved for all n. A check of the whole library does
not count the entries that it lists as refuted.

examples:
  theorytools theorems "Lemma 29"
  theorytools theorems sequential_sauer --latex
  theorytools theorems sauer --on "intervals(5)"
  theorytools theorems contraction --form "constant 1" --check
  theorytools theorems Theorem 24 --check --let n=2
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from .. import arguments
from ..output import Status, plain, print_json

FIELDS = ("name", "source", "title", "status", "claim", "where", "definitions", "note")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="*", metavar="WORDS", help="which entries (default: all)")
    add("--status", help="only these: 'as published', adapted, corrected, rebuilt, open, refuted")
    add("--form", metavar="NAME", help="a false form of one entry, such as printed")
    add("--latex", action="store_true", help="print each statement as LaTeX")
    add("--check", action="store_true", help="check each on its own small space")
    add("--on", dest="subject", metavar="CLASS", help=f"check one on {arguments.CLASS_HELP}")
    arguments.add_certify(parser, "keep a proof that no case was missed, if SAT can give one")
    arguments.add_parameters(parser)
    arguments.add_search(parser)
    arguments.add_reading(parser)


def run(args: Namespace) -> int:
    from ... import theorems

    words = " ".join(args.words)
    found = theorems.entries(words, args.status)
    found = tuple(entry for entry in found if entry.name == words) or found
    if not found and theorems.entries(words):
        raise ValueError(f"none of those entries is {args.status}; leave out --status")
    if len(found) != 1 and (not found or args.form or args.subject or args.let or args.save):
        found = (theorems.get(words),)  # it says which entries there are
    if args.form is not None:
        if args.form not in (forms := found[0].variants):
            raise ValueError(f"--form is {args.form!r}; choose from {', '.join(forms)}")
        found = (forms[args.form],)
    if args.check or args.subject:
        return _check(found, args)
    if args.let or args.save:
        raise ValueError("--let and --save go with --check or --on")
    if args.json:
        print_json([_record(entry, args.latex) for entry in found])
    elif args.latex:
        print("\n".join(f"% {entry.source}\n\\[ {entry.latex()} \\]" for entry in found))
    else:
        print(found[0] if len(found) == 1 else "\n".join(_line(e, e.status) for e in found))
    return Status.YES


def _record(entry: Any, latex: bool) -> dict[str, Any]:
    typeset = {"latex": entry.latex()} if latex else {}
    return {name: getattr(entry, name) for name in FIELDS} | typeset


def _line(entry: Any, word: str) -> str:
    return f"{word:<13}{entry.name:<37}{entry.source}"


def _check(entries: tuple[Any, ...], args: Namespace) -> Status:
    from ...files.saving import save
    from .. import inputs

    inputs.prepare(args)
    over, given = inputs.subject(args) if args.subject else None, inputs.parameters(args)
    options = {"certify": True} if arguments.certifies(args) else {}
    records = []
    for entry in entries:
        answer = verdict = entry.check(over, args.timeout, **given, **options)
        if entry.via is not None and verdict.status == "holds" and not given:
            answer = entry.prove(args.timeout)
        records.append({"name": entry.name, "status": answer.status, "answer": plain(answer)})
        if args.save:
            save(answer, args.save)
        if not args.json:
            print(answer if len(entries) == 1 else _line(entry, answer.status), flush=True)
    if args.json:
        print_json(records)
    is_library = not args.words and args.status is None
    statuses = {
        record["status"]
        for entry, record in zip(entries, records)
        if not (is_library and entry.status == record["status"] == "refuted")
    }
    if "refuted" in statuses:
        return Status.NO
    return Status.UNKNOWN if "unknown" in statuses else Status.YES
