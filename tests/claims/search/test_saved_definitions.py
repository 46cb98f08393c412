"""A referee has the file, and not the author's definitions."""

from dataclasses import replace

import pytest

import theorytools as tt
from theorytools.cli import main
from theorytools.core.quantities import find_quantity, withdraw


def comatching(d):
    return [[int(i != j) for j in range(d)] for i in range(d)]


def weighted(points, labels, w=1):
    return ([({x: y}, w) for y in labels] for x in points)


def saved(path, quantity, claim):
    tt.save(tt.check(claim, tt.spaces.classes(max_points=3), certify=True), path)
    withdraw([quantity])
    return tt.load(path)


@pytest.mark.parametrize(
    "define, claim",
    [
        (lambda: tt.define.pattern(comatching), "comatching <= vc + 1"),
        (lambda: tt.define.tree(claim="heavy")(weighted), "heavy <= vc"),
        (lambda: tt.define.tree(weighted), "weighted(2) <= weighted(w=1)"),
    ],
)
def test_an_example_verifies_from_its_saved_tables(tmp_path, capsys, define, claim):
    quantity, path = define(), tmp_path / "verdict.json"
    verdict = saved(path, quantity, claim)
    assert verdict.verify() == {"example"} and verdict.recomputed() == set()
    assert verdict.unproved({"example"}) == {"minimality"}
    assert find_quantity(quantity.name) is None
    assert main(["verify", str(path)]) == 3
    out = capsys.readouterr().out
    assert "the example: proved" in out and f"not built in: {quantity.claim}" in out
    assert f"needs your Python code for {quantity.claim}" in out

    text, result = next(iter(verdict.evidence.quantities.items()))
    results = verdict.evidence.quantities | {text: replace(result, lower=9, upper=9)}
    with pytest.raises(tt.CertificateError):
        replace(verdict, evidence=replace(verdict.evidence, quantities=results)).verify()


def test_a_missing_definition_proves_nothing_and_is_not_called_wrong(tmp_path, capsys):
    @tt.quantity
    def twice_the_size(F):
        return 2 * len(F)

    path = tmp_path / "verdict.json"
    assert saved(path, twice_the_size, "twice_the_size <= 3").verify() == set()
    assert main(["verify", str(path)]) == 3
    assert "the example: needs your Python code for twice_the_size" in capsys.readouterr().out
