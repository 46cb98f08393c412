"""The relations are those of the database, and a status says no more than was shown."""

import csv
from dataclasses import replace
from fractions import Fraction

import theorytools as tt
from tests.support.cases import shared


def test_they_are_all_those_of_the_database_between_our_parameters():
    with shared("data/relations.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    expected = [row for row in rows if {row[1], row[3]} <= tt.atlas.parameters.keys()]
    posed = [[str(n), r.first, r.kind, r.second] for n, r in tt.atlas.relations.items()]
    assert posed == expected and len(posed) >= 120


def test_only_a_source_makes_a_theorem_and_a_counterexample_overrules_it():
    sourced, false = tt.atlas.relations[105], tt.atlas.relations[116]
    assert sourced.examine(2).status == "theorem"
    assert replace(sourced, source=None).examine(2).status == "searched"
    assert replace(false, source="A misprint").examine(2).status == "false"


def test_the_census_reaches_past_the_sweep():
    stated = tt.atlas.Relation(0, "vc_dimension", "larger", "recursive_teaching_dimension")
    found = stated.examine(2)
    assert (found.status, len(found.example), found.evidence.verify()) == ("false", 10, {"example"})


def test_the_census_has_a_class_whose_minimum_degree_exceeds_its_vc_dimension():
    # The casebook examines relation 78 itself, which goes through 4,096 restrictions.
    F = tt.classes.punctured_cube()
    assert list(tt.atlas.census.suggestions(f"not {tt.atlas.relations[78].claim}")) == [F]
    assert tt.atlas.census.lookup("atlas_min_degree > vc", recompute=True) == F


def test_no_stored_class_contradicts_a_theorem():
    for relation in tt.atlas.relations.values():
        if relation.source and not relation.has_constant:
            assert not list(tt.atlas.census.suggestions(f"not {relation.claim}")), relation


def test_constants():
    assert tt.atlas.relations[69].examine(2).constant == Fraction(1, 3)  # 2d + 1 at d = 1
    hopeless = tt.atlas.Relation(0, "minimum_degree", "larger_c", "vc_dimension").examine(2)
    assert (hopeless.status, hopeless.constant) == ("false", 0)
