"""Look up the parameters of set families, their order, and small classes with given values.

With no name it lists the parameters. One name shows its definition and its neighbours, and two
show how each compares with the other. The answers come from the census of small classes: a
counterexample is recomputed, and a conjecture is only true on the census. With --find, the exit
status is 3 if the census has no example, which proves nothing.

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
    add("names", nargs="*", metavar="NAME", help="a parameter, or its text in claims")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--find", metavar="CONDITION", help="the least class of the census that meets this")
    either("--relations", action="store_true", help="list the stated relations about the names")
    either("--page", type=Path, metavar="FILE", help="write the atlas as one web page")


def _parameter(word: str) -> str:
    import difflib

    from ... import atlas

    known = {claim: name for name, claim in reversed(list(atlas.parameters.items()))}
    known |= {name: name for name in atlas.parameters}
    if word not in known:
        near = difflib.get_close_matches(word, known, 3)
        advice = f"did you mean {' or '.join(near)}?" if near else "`theorytools atlas` lists them"
        raise ValueError(f"the atlas has no parameter {word}; {advice}")
    return known[word]


def _answer(names: list[str], args: Namespace) -> tuple[Any, str]:
    """For a script, and as text."""
    import textwrap

    from ... import atlas
    from ...atlas import census
    from ...claims.wording import sketch

    if args.relations:
        claims = {atlas.parameters[name] for name in names}
        stated = [
            r
            for r in atlas.relations.values()
            if claims <= {atlas.parameters[r.first], atlas.parameters[r.second]}
        ]
        found, lines = [], []
        for r in stated:
            F = None if r.has_constant else census.lookup(f"not {r.claim}")
            standing = r.source or "we have no proof"
            if F is not None:
                standing = f"false under our reading of the names, on {sketch(F)}"
            found.append(vars(r) | {"claim": r.claim, "counterexample": F})
            lines.append(f"{r.number:>3}  {r.claim}  ({standing})")
        return found, "\n".join(lines)
    if not names:
        width = max(map(len, atlas.parameters)) + 2
        lines = [f"{name:<{width}}{claim}" for name, claim in atlas.parameters.items()]
        return atlas.parameters, "\n".join(lines)

    from ...discovery.conjecturing import from_census
    from ...discovery.web_page import described

    if names[1:]:
        pairs = list(from_census({name: atlas.parameters[name] for name in names}))
        return pairs, "\n\n".join(map(str, pairs))
    place = from_census(atlas.parameters, names[0]).place()
    claim, about = atlas.parameters[place.name], described(place.name)
    text = f"{place.name}, in claims {claim}\n{textwrap.fill(about, 88)}\n\n{place}"
    return vars(place) | {"claim": claim, "about": about}, text


def run(args: Namespace) -> int:
    from ...atlas import census

    names = list(dict.fromkeys(map(_parameter, args.names)))
    if len(names) > (0 if args.find is not None or args.page else 2):
        raise ValueError("give at most two names, and none with --find or --page")
    if args.page:
        from ...discovery.web_page import atlas_page

        args.page.expanduser().write_text(atlas_page(), "utf-8")
        return Status.YES
    if args.find is None:
        answer, text = _answer(names, args)
    elif (answer := census.lookup(args.find)) is None:
        return complain("the census has no such class; `theorytools find` searches", Status.UNKNOWN)
    else:
        text = repr(answer)
    if args.json:
        print_json(answer)
    else:
        print(text)
    return Status.YES
