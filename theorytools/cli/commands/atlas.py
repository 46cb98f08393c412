"""Look up the parameters of set families, their order, and small classes with given values.

With no name it lists the parameters. One name shows its definition and its neighbours, and two
show how each compares with the other. A name may be any quantity or expression of the claim
language. The answers come from the census of small classes: a counterexample is recomputed, and a
conjecture is only true on the census. With --find, the exit status is 3 if the census has no
example, which proves nothing.

examples:
  theorytools atlas
  theorytools atlas rtd vc
  theorytools atlas --find "ldim > vc and td == 2"
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ..output import Status, complain, print_json


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a parameter of the atlas, or claim text")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--find", metavar="CONDITION", help="the least class of the census that meets this")
    either("--relations", action="store_true", help="list the stated relations about the names")
    either("--page", type=Path, metavar="FILE", help="write the atlas as one web page")


def _claim(word: str) -> str:
    """The claim text of a parameter, or else the word itself, if that is claim text."""
    import difflib

    from ... import atlas
    from ...core.quantities import Quantity
    from ...discovery.library import resolved

    if word in atlas.parameters:
        return atlas.parameters[word]
    try:
        node = resolved(word)
    except ValueError as error:
        if not (near := difflib.get_close_matches(word, atlas.parameters, 3, 0.75)):
            raise ValueError(f"{error}\n`theorytools atlas` lists the parameters") from None
        raise ValueError(
            f"there is no parameter {word}; did you mean {' or '.join(near)}?"
        ) from None
    is_name = isinstance(node.value, Quantity) and word == node.value.name
    return node.value.claim if is_name else word


def _answer(names: dict[str, str], args: Namespace) -> tuple[Any, str]:
    """For a script, and as text. ``names`` has the claim text of each."""
    import textwrap

    from ... import atlas
    from ...atlas import census
    from ...claims.wording import sketch

    if args.relations:
        claims = set(names.values())
        stated = [
            r
            for r in atlas.relations.values()
            if claims <= {atlas.parameters[r.first], atlas.parameters[r.second]}
        ]
        found, lines = [], []
        for r in stated:
            F = None if r.has_constant else census.lookup(f"not {r.claim}", recompute=True)
            standing = r.source or "we have no proof"
            if F is not None:
                standing = f"false under our reading of the names, on {sketch(F)}"
            found.append(vars(r) | {"claim": r.claim, "counterexample": F})
            lines.append(f"{r.number:>3}  {r.claim}  ({standing})")
        return found, "\n".join(lines) or "The atlas states no such relation."
    if not names:
        width = max(map(len, atlas.parameters)) + 2
        lines = [f"{name:<{width}}{claim}" for name, claim in atlas.parameters.items()]
        return atlas.parameters, "\n".join(lines)

    from ...discovery.conjecturing import from_census
    from ...discovery.web_page import described

    if len(names) > 1:
        pairs = list(from_census(names))
        return pairs, "\n\n".join(map(str, pairs))
    [(word, claim)] = names.items()
    place = from_census(word if word in atlas.parameters else claim).place()
    listed = [name for name in (word, *atlas.parameters) if atlas.parameters.get(name) == claim]
    about = described(listed[0]) if listed else ""
    heading = [f"{listed[0]}, in claims {claim}", textwrap.fill(about, 88), ""] if listed else []
    return vars(place) | {"claim": claim, "about": about}, "\n".join([*heading, str(place)])


def run(args: Namespace) -> int:
    from ...atlas import census

    names = {word: _claim(word) for word in args.names}
    if len(names) > (0 if args.find is not None or args.page else 2):
        raise ValueError("give at most two names, and none with --find or --page")
    if args.page:
        from ...discovery.web_page import atlas_page

        args.page.expanduser().write_text(atlas_page(), "utf-8")
        return Status.YES
    if args.find is None:
        answer, text = _answer(names, args)
    elif (answer := census.lookup(args.find, recompute=True)) is None:
        return complain("the census has no such class; `theorytools find` searches", Status.UNKNOWN)
    else:
        text = repr(answer)
    if args.json:
        print_json(answer)
    else:
        print(text)
    return Status.YES
