"""Saved results with one thing edited."""

import json
import math
from contextlib import suppress
from dataclasses import replace

import pytest

import theorytools as tt
from tests.support.cases import as_class, random_rows, seeds
from tests.support.oracles import shattering as oracle
from tests.support.solved import BUILT_IN, solved


def edit(document, rng):
    """Change one number, or one digit of a row."""
    places = []

    def walk(node):
        for key, part in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(part, dict | list):
                walk(part)
            elif type(part) is int or (isinstance(part, str) and part.isdigit()):
                places.append((node, key))

    walk(document["objects"])
    node, key = rng.choice(places)
    if isinstance(old := node[key], int):
        node[key] += rng.choice([-1, 1])
    else:
        at = rng.randrange(len(old))
        node[key] = old[:at] + "10"[old[at] == "1"] + old[at + 1 :]


@pytest.mark.parametrize("name", ["littlestone_dimension", "vc_dimension"])
def test_verify_accepts_an_edited_file_only_if_it_is_still_true(name, tmp_path):
    path, outcomes = tmp_path / "result.json", set()
    for rng in seeds(250):
        rows, points = random_rows(rng, (0, 1))
        tt.save(getattr(tt, name).solve(as_class(rows, points, (0, 1)), certify=True), path)
        document = json.loads(path.read_text())
        edit(document, rng)
        path.write_text(json.dumps(document))
        try:
            result = tt.load(path)
            sides = result.verify()
        except (ValueError, tt.CertificateError) as error:
            outcomes.add(type(error))
            continue
        F = result.arguments["F"]
        rows = [tuple(F.labels.index(y) for y in row) for row in F]
        truth = getattr(oracle, name.removesuffix("_dimension"))(rows, len(F.points))
        assert "lower" not in sides or result.lower <= truth
        assert "upper" not in sides or result.upper >= truth
        outcomes.add(None)
    assert outcomes == {None, ValueError, tt.CertificateError}


@pytest.mark.parametrize("q", BUILT_IN, ids=lambda q: q.name)
def test_a_changed_value_is_never_proved(q, tmp_path):
    result, path = solved(q), tmp_path / "result.json"
    for shift, false_side in ((1, "lower"), (-1, "upper")):
        if abs(result.lower) != math.inf:
            tt.save(replace(result, lower=result.lower + shift, upper=result.upper + shift), path)
            with suppress(tt.CertificateError):
                assert false_side not in tt.load(path).verify()
