"""The least dimension over the disambiguations of a partial class."""

from dataclasses import replace

import pytest

import theorytools as tt
from tests.support.neighbours import proved
from tests.support.oracles import neighbours as oracle


@pytest.mark.parametrize(
    ("rows", "name", "definition"),
    [
        ("0*00 *100 00*1 0001 100* 1001 1101", "vc_dimension", oracle.vc),
        ("1*10* *1011 1*111 01*10 0*0**", "littlestone_dimension", oracle.multiclass_littlestone),
    ],
)
def test_filling_in_can_cost_a_dimension(rows, name, definition):
    F, least = tt.FunctionClass(rows.split()), getattr(tt, f"disambiguated_{name}")
    table = [tuple(None if y is tt.STAR else y for y in f) for f in F]
    assert oracle.least_over_fillings(table, len(F.points), definition) == 2
    assert (getattr(tt, name)(F), proved(least, F)) == (1, 2)
    result = least.solve(F, certify=True)
    with pytest.raises(tt.CertificateError):
        replace(result, proof=replace(result.proof, trees=result.proof.trees[:1])).verify()
