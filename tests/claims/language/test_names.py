"""A user's definition and a built-in name that are spelled alike."""

import json
import keyword
import warnings
from dataclasses import replace

import pytest
import sympy

import theorytools as tt
from theorytools.claims.language.names import gives_way
from theorytools.claims.language.operators import built_in_operator, operator_names
from theorytools.claims.language.syntax import parse
from theorytools.claims.language.vocabulary import CONSTANTS, RESERVED, SOURCES
from theorytools.core.quantities import find_quantity, withdraw

CUBE = tt.classes.cube(2)


def constant(name, value=7):
    def function(F):
        return value

    function.__name__ = name
    return tt.quantity(function)


def saved(answer, tmp_path, version=2):
    tt.save(answer, path := tmp_path / "answer.json")
    if version == 1:
        document = json.loads(path.read_text())
        record = document["objects"][-1]["record"]
        record["type"] = f"claims.verdicts.{type(answer).__name__}"
        del record["fields"]["own_names"]
        path.write_text(json.dumps(document | {"version": 1}))
    return tt.load(path)


@pytest.mark.parametrize("text", ["pi", "warmuth", "len(F)", "majority(F)", "subsets", "e(F)"])
def test_most_built_in_names_give_way_to_a_users_quantity(text):
    name = text.partition("(")[0]
    constant(name)
    assert tt.evaluate(f"({text}, sum(1 for S in subsets))", CUBE) == (7, 4)
    assert tt.evaluate(name, CUBE, **{name: 5}) == 5


@pytest.mark.parametrize(
    ("name", "text"), [("size", "size"), ("e", "ceil(e) + 1"), ("log2", "log2(16)")]
)
def test_a_word_hides_a_users_quantity_with_a_warning(name, text):
    own = constant(name)
    with pytest.warns(UserWarning, match=f"{name} is the built-in word"):
        assert tt.evaluate(text, CUBE) == 4
    assert tt.evaluate(own, CUBE) == tt.maximize(own, tt.spaces.classes(1)).value == 7


def every_word():
    words = {*RESERVED, *CONSTANTS, *SOURCES, *filter(built_in_operator, operator_names()), "len"}
    usable = (w for w in words if w.isidentifier() and not keyword.iskeyword(w))
    return sorted(w for w in usable if not find_quantity(w))


@pytest.mark.parametrize("form", ["{}", "{}(F)"])
def test_each_word_is_the_users_from_search_to_file_or_else_is_seen_not_to_be(form, tmp_path):
    def tree(points, labels):
        return ([({x: y}, 50) for y in labels] for x in points)

    hidden = set()
    for word in every_word():
        tree.__name__ = word
        own, verdict = tt.define.tree(tree), None
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                verdict = tt.find(f"{form.format(word)} == 100", CUBE, certify=True)
            except (TypeError, ValueError) as error:
                assert caught or "write a sum as" in str(error), word
        withdraw([own])
        if verdict is None or caught:
            hidden.add(word)
            assert verdict is None or verdict.status == "none", word
            continue
        loaded = saved(verdict, tmp_path)
        assert (loaded.own_names, loaded.verify()) == ((word,), {"example"}), word
        for version in (1, 2):  # with neither the code nor the table
            assert saved(replace(verdict, evidence=None), tmp_path, version).verify() == set(), word
    free = {"sum", "Sum"} if form == "{}" else {"e", "inf"}
    assert hidden == RESERVED.intersection(every_word()) - free


def test_a_saved_potential_that_lacks_its_quantity_is_not_called_wrong(tmp_path):
    own = constant("seven")
    check = tt.check_potential("seven(cube(1))", tt.LearningProblem([[0, 1]]), 1)
    loaded = saved(check, tmp_path)
    assert loaded.verify()
    withdraw([own])
    assert loaded.verify() == set()


def test_a_quantity_is_not_taken_for_a_later_one_with_its_name():
    earlier, later = constant("twice", 1), constant("twice", 2)
    assert [tt.maximize(q, tt.spaces.classes(1)).value for q in (earlier, later)] == [1, 2]
    with pytest.raises(ValueError, match="under a new name"):
        tt.tabulate([earlier, later], tt.spaces.classes(1))


def test_no_statement_of_the_package_has_a_name_that_gives_way():
    statements = [*tt.theorems.entries(), *tt.atlas.relations.values()]
    texts = [text for each in statements for text in (each.claim, each.where) if text]
    nodes = [node for text in texts for node in parse(text).walk() if node.form in ("name", "call")]
    assert not {node.value for node in nodes if gives_way(node.value)}


def test_sympys_pi_is_not_taken_for_a_users():
    constant("pi")
    with pytest.raises(ValueError, match="would hide the constant pi"):
        tt.check(tt.symbols.vc <= sympy.pi, CUBE)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("pi", lambda: tt.check("vc <= pi", tt.spaces.classes(2), certify=True)),
        ("len", lambda: tt.maximize("len(F)", tt.spaces.classes(2), certify=True)),
        ("majority", lambda: tt.find("vc(majority(F)) == 2", CUBE)),
        ("size", lambda: tt.check("size <= 3", CUBE)),
        ("pi", lambda: tt.prove("pi > 3")),
        ("x", lambda: tt.prove("x^2 >= 0")),
        ("pi", lambda: tt.check_potential("pi * (n - t)", tt.LearningProblem([[0, 1]]), 2)),
    ],
)
def test_a_later_definition_does_not_change_a_saved_answer(name, answer, tmp_path):
    loaded = saved(answer(), tmp_path)
    proved = loaded.verify()
    constant(name, -1)
    assert proved and loaded.verify() == proved


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("text", ["pi", "len(F)", "majority(F)"])
def test_a_saved_name_of_the_users_never_means_the_built_in_one(text, version, tmp_path):
    own = constant(text.partition("(")[0])
    loaded = saved(replace(tt.find(f"{text} >= 3", CUBE), evidence=None), tmp_path, version)
    assert loaded.verify() == {"example"}
    withdraw([own])
    assert loaded.verify() == set()


def test_a_saved_table_is_not_checked_against_a_python_function(tmp_path):
    tt.define.pattern(lambda d: [[1] * d], claim="ones")
    loaded = saved(tt.find("ones >= 2", CUBE), tmp_path)
    tt.quantity(claim="ones")(lambda F: 2)
    with pytest.raises(tt.CertificateError, match="not the definition"):
        loaded.verify()
