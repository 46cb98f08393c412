import json
import math
from fractions import Fraction

import pytest

import theorytools as tt
from theorytools.cli import main
from theorytools.core.run import Run
from theorytools.discovery import conjecturing, samples
from theorytools.discovery.conjecturing import from_census
from theorytools.discovery.relations import Conjectures, Relation

classes = tt.spaces.classes
NAMES = ["vc", "ldim", "td", "rtd"]
pytestmark = pytest.mark.usefixtures("brief_attacks")


@pytest.fixture(scope="module")
def found():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 60)
        patch.setattr(conjecturing, "SECONDS_TO_ATTACK", 0.2)
        return tt.conjecture(NAMES, over=classes(max_points=4), timeout=None)


def test_what_looks_true_on_four_points_is_refuted_beyond(found):
    assert tt.check("rtd <= vc", classes(max_points=4)).status == "holds"
    relation = found["rtd", "vc"]
    assert (relation.status, relation.minimality) == ("refuted", "proved")
    assert relation.counterexample.is_isomorphic(tt.classes.warmuth(), flips=True)
    assert relation.values == {"vc": 2, "rtd": 3}


def test_each_counterexample_is_one_and_is_least(found):
    for relation in found:
        if (F := relation.counterexample) is not None:
            assert tt.evaluate(relation.claim, F) is False
            least = tt.check(relation.claim, classes(max_points=5)).counterexample
            assert (len(F.points), len(F)) == (len(least.points), len(least))


def test_theorems_have_sources_and_conjectures_have_scopes(found):
    assert "Littlestone" in found[tt.vc_dimension, "littlestone_dimension"].source
    assert found["rtd", "ldim"].status == "theorem"
    for relation in (*found, *found.facets):
        assert (relation.status == "theorem") == bool(relation.sources or relation.verdict)
        assert (relation.status == "conjecture") == ("1 to 4 points" in (relation.scope or ""))
    with pytest.raises(TypeError, match="status"):
        bool(found["vc", "ldim"])
    with pytest.raises(KeyError, match="choose from vc"):
        found["vc", "star"]


def test_facets_hold_on_the_space_and_are_tight_there(found):
    assert len(found.facets) > len(NAMES)
    for facet in found.facets:
        assert tt.check(facet.claim, classes(max_points=4)).status == "holds"
        assert len(facet.tight) >= len(NAMES)
        assert all(tt.evaluate(facet.claim.replace("<=", "=="), F) for F in facet.tight)


def test_no_survivor_fails_on_the_catalogue_or_the_census(found):
    C = tt.classes
    known = [C.warmuth(), C.chen_cheng_tang(), C.thresholds(63), C.singletons(40), C.cube(7)]
    known += [F for F, _ in tt.atlas.census.examples(NAMES)]
    assert "vc <= ldim" in found.inequalities
    assert tt.check(" and ".join(found.inequalities), known).status == "holds"


def test_no_survivor_follows_from_the_others(found):
    def row(claim):
        small, large = claim.split("<=")
        at = [{name: int(name == other) for name in NAMES} for other in (None, *NAMES)]
        zero, *units = (tt.evaluate(f"{small} - ({large})", **values) for values in at)
        return [unit - zero for unit in units], "<=", -zero

    rows = list(map(row, found.inequalities))
    for own in rows:
        others = [other for other in rows if other is not own]
        most = tt.solvers.linear_program(maximize=own[0], subject_to=others, free=range(4))
        assert most.value > own[2]


def test_the_hasse_diagram(found):
    assert set(found.hasse.edges) == {
        (("vc",), ("ldim",)),
        (("rtd",), ("ldim",)),
        (("rtd",), ("td",)),
    } | ({(("vc",), ("td",))} if found["vc", "td"].status != "refuted" else set())
    assert found.place("ldim").below == ("vc", "rtd")
    assert "<svg" in found._repr_html_() and "tikzpicture" in found.latex()


def test_an_open_question_is_no_theorem_nor_is_an_equal_quantity():
    @tt.quantity(symmetries=["points", "flip"])
    def my_vc(F):
        return tt.vc_dimension(F)

    R = tt.conjecture(["nctd", "vc", my_vc], classes(max_points=2), timeout=None)
    assert R["nctd", "vc"].status == R["vc", my_vc].status == R[my_vc, "vc"].status == "conjecture"
    assert R.place(my_vc).equal == ("vc",)


def test_hypotheses_and_the_reduction_to_a_finite_search(monkeypatch):
    monkeypatch.setattr(conjecturing, "SECONDS_TO_ATTACK", 20)
    monkeypatch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 0)
    monkeypatch.setattr(conjecturing.Trials, "attack", lambda *arguments: None)
    R = tt.conjecture(["ldim", "vc"], classes(max_points=2), "threshold <= 1", None)
    [bound] = (r for r in R.facets if r.verdict is not None and "<= 1" in r.claim)
    assert bound.status == "theorem" and bound.verdict.status == "holds"
    monkeypatch.setattr(conjecturing, "SECONDS_TO_ATTACK", 0)
    pair = "hollow_star", "vc + 1"
    ample = tt.conjecture(pair, classes(2), "is_ample", None)
    assert ample[pair].status == "theorem" and "if is_ample or" in ample[pair].source
    for shown in (str(ample), str(ample[pair]), ample.page(), ample._repr_html_()):
        assert "where is_ample" in " ".join(shown.split())
    assert tt.conjecture(pair, classes(2), "size <= 2", None)[pair].status == "conjecture"


def test_irrational_fractional_and_infinite_values(monkeypatch):
    monkeypatch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 0)
    named = {"log": "log2(size)", "ldim": "ldim", "half": "ldim / 2", "top": "inf if vc > 1 else 9"}
    R = tt.conjecture(named, classes(max_points=2), timeout=None)
    assert R["ldim", "log"].status == "theorem"
    assert len(R["log", "ldim"].counterexample) == 3
    assert R["ldim", "half"].values == {"ldim": 1, "half": Fraction(1, 2)}
    assert R["top", "log"].status == "refuted" and R["half", "top"].status == "conjecture"
    assert "ldim <= 2 * (ldim / 2)" in [facet.claim for facet in R.facets]


def test_a_theorem_about_binary_classes_is_not_used_for_others(monkeypatch):
    monkeypatch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 0)
    space = classes(1, values=(0, 1, 2))
    R = tt.conjecture(["natarajan", "graph", "nctd", "rtd"], space, timeout=None)
    assert (R["natarajan", "graph"].status, R["nctd", "rtd"].status) == ("theorem", "conjecture")


@pytest.mark.parametrize("given", [list, iter])
@pytest.mark.parametrize(("rows", "label"), [(["0", "1", "2"], 2), (["00", "10", "1*"], tt.STAR)])
def test_the_labels_of_every_class_count_even_if_its_values_are_not_new(given, rows, label):
    over = given([tt.classes.cube(1), tt.FunctionClass(rows)])
    with Run() as run:
        search = conjecturing._Search(run, {"a": "min(size, 1)", "b": "1"}, over, None, None)
    assert set(search.trials.values) == {0, 1, label}


@pytest.mark.parametrize("given", [list, iter])
def test_the_empty_class_is_refused(given):
    # It has no log2(size), so it would be left out unseen, and it fails a published inequality.
    empty = tt.FunctionClass([], points=range(3), labels=(0, 1))
    assert tt.evaluate("ldim <= 2*randomized_ldim", empty) is False
    over = given([tt.classes.cube(1), empty])
    with pytest.raises(ValueError, match="the empty class"):
        tt.conjecture(["ldim", "2*randomized_ldim", "log2(size)"], over)


def test_a_counterexample_is_not_least_if_a_smaller_class_is_undecided():
    @tt.quantity(symmetries=["points", "flip"])
    def enclosed_at_first(F):
        return tt.Interval(0, 3) if len(F) == 1 else 9

    with Run() as run:
        named = {"a": "enclosed_at_first", "b": "size"}
        search = conjecturing._Search(run, named, classes(max_points=1), None, None)
        search.propose()
        relation = search.conclusion()["a", "b"]
    assert (relation.status, relation.minimality) == ("refuted", None)


def test_an_untried_inequality_hides_no_survivor():
    with Run() as run:
        search = conjecturing._Search(
            run, {q: q for q in ("vc", "td", "star")}, classes(1), None, None
        )
        for pair in (1, 0), (2, 0), (2, 1):
            search.trials.of[search.trials.pairs[pair]].counterexample = tt.classes.cube(1)
        search.trials.of[search.trials.pairs[0, 2]].stored = 1
        assert search.conclusion().inequalities == ["vc <= star"]


def test_a_quantity_is_not_taken_for_another_with_its_name():
    def declared():
        @tt.quantity
        def declared_twice(F):
            return 0

        return declared_twice

    replaced, _ = declared(), declared()
    with pytest.raises(ValueError, match="under a new name"):
        tt.conjecture([replaced, "vc"], timeout=0)

    @tt.quantity
    def size(F):
        return 0

    with pytest.raises(ValueError, match="under a new name"):
        tt.conjecture([size, "vc"], timeout=0)


def test_well_known_bounds_are_theorems():
    R = from_census({name: name for name in ("vc", "td", "star", "threshold")})
    for pair in ("vc", "star"), ("vc", "threshold"), ("td", "star"):
        assert R[pair].status == "theorem"
    R = from_census({name: name for name in ("vc", "atlas_projected_strong_vc")})
    assert {relation.status for relation in R} == {"theorem"}


def test_a_hypothesis_on_the_number_of_labels_needs_no_premise():
    relation = from_census(["log2(size)", "eluder"])["log2(size)", "eluder"]
    assert relation.status == "theorem" and "if labels <= 2" in relation.source


def test_an_identity_cites_no_statement():
    assert {r.source for r in from_census(["td + td", "2*td"])} == {"arithmetic alone"}


def test_a_stored_value_refutes_nothing_by_itself(monkeypatch):
    stored = samples.stored_column
    wrong = lambda text: [math.inf] * len(stored(text)) if text == "vc" else stored(text)  # noqa: E731
    monkeypatch.setattr(samples, "stored_column", wrong)
    assert from_census({"vc": "vc", "ldim": "ldim"})["vc", "ldim"].counterexample is None


def test_without_time_nothing_is_conjectured():
    R = tt.conjecture(["td", "star"], timeout=0)
    assert {relation.status for relation in R} == {"unknown"}
    assert R.inequalities == [] and "Time ran out" in str(R)


def test_where_mine_fits(monkeypatch):
    monkeypatch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 0)
    chosen = "vc_dimension", "littlestone_dimension", "log_size", "diameter", "teaching_dimension"
    monkeypatch.setattr(tt.atlas, "parameters", {k: tt.atlas.parameters[k] for k in chosen})

    @tt.quantity(symmetries=["points", "flip"])
    @tt.recursion
    def depth_of_mine(V, value):
        return max((1 + min(value(a), value(b)) for a, b in V.splits()), default=0)

    R = tt.conjecture(depth_of_mine, timeout=None)
    place = R.place()
    assert (place.equal, place.below) == (("ldim",), ("vc",))
    assert "log2(size)" in place.above and "td" in place.incomparable
    # One that is above a nearer one is listed too, with how far it was tried.
    assert "eluder" in place.further_above and place.points["eluder"] >= 7
    assert f"eluder [{R[depth_of_mine, 'eluder'].points}]" in str(R)
    assert R[depth_of_mine, "log_size"].status == "conjecture"
    assert R["log2(size)", depth_of_mine].minimality == "proved"
    assert "compared only with" in R.page() and "eluder" not in R.latex()
    with pytest.raises(KeyError, match="compared only with"):
        R["vc", "ldim"]


def test_a_theorem_carries_a_counterexample_to_a_quantity_that_is_too_slow():
    with Run() as run:
        named = {q: q for q in ("ldim", "vc", "worst_order", "star")}
        search = conjecturing._Search(run, named, None, None, "ldim")
        search.trials.of[search.trials.pairs[0, 2]].counterexample = F = tt.classes.thresholds(31)
        search.trials.remember(samples.Sample([F], [[5], [None], [4], [None]]))
        search.deduce(run)
        R = search.conclusion()
    assert R["ldim", "vc"].values == {"ldim": 5, "worst_order": 4}
    assert (R["ldim", "vc"].counterexample, R["ldim", "vc"].minimality) == (F, None)
    assert "worst_order" in str(R["ldim", "vc"].sources[0])
    assert [pair for pair, r in R.pairs.items() if r.status == "refuted"] == [
        ("ldim", "vc"),
        ("ldim", "worst_order"),
    ]


@pytest.mark.parametrize("names", [("ldim", "vc", "td", "star"), ("threshold", "vc + 1", "eluder")])
def test_a_sweep_finds_the_least_counterexamples_that_the_census_lacks(names, monkeypatch):
    listed = [tt.classes.thresholds(4), tt.classes.singletons(4), tt.classes.cube(4)]
    monkeypatch.setattr(tt.atlas.census, "classes", lambda: iter(listed))
    monkeypatch.setattr(samples, "stored_column", lambda text: None)
    monkeypatch.setattr(conjecturing, "MOST_SECONDS_TO_SEARCH", 600)
    monkeypatch.setattr(conjecturing.Trials, "minimise", None)
    refuted = [r for r in from_census(names) if r.status == "refuted"]
    assert any(r.counterexample not in listed for r in refuted)
    for relation in refuted:
        F, least = relation.counterexample, tt.check(relation.claim, classes(max_points=4)).example
        assert (relation.minimality, F.codes.shape) == ("proved", least.codes.shape)
        assert tt.evaluate(relation.claim, F) is False


def test_a_sweep_proves_nothing_past_a_class_that_it_cannot_decide(monkeypatch):
    monkeypatch.setattr(conjecturing, "SECONDS_TO_MINIMISE", 0)
    relation = from_census(["ldim / vc", "1"])["ldim / vc", "1"]
    assert (relation.status, relation.minimality) == ("refuted", None)


def test_a_printed_counterexample_is_short():
    def printed(F):
        return str(Relation("a <= b", "refuted", counterexample=F))

    code = printed(tt.classes.warmuth()).partition("F = ")[2]
    assert eval(code, {"FunctionClass": tt.FunctionClass}) == tt.classes.warmuth()
    for F in tt.classes.warmuth(), tt.classes.thresholds(20), tt.classes.chen_cheng_tang():
        lines = printed(F).splitlines()
        assert len(lines) <= 10 and max(map(len, lines)) <= 88


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((["vc"],), ValueError, "at least two"),
        ((["vc", "ldmi"],), ValueError, "did you mean ldim"),
        ((["vc", len],), TypeError, "@tt.quantity"),
        ((NAMES, classes()), ValueError, "max_points"),
        ((NAMES, classes(2), "size > 9"), ValueError, "no class"),
        ((["size", "(1, 2)"], classes(1)), TypeError, "give a number"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        tt.conjecture(*arguments)


def test_the_commands(capsys):
    def run(*words):
        return main(list(words)), capsys.readouterr()

    status, (out, _) = run("conjecture", "vc", "ldim", "--max-points", "3", "--json")
    statuses = {pair["claim"]: pair["status"] for pair in json.loads(out)["pairs"]}
    assert (status, statuses) == (0, {"vc <= ldim": "theorem", "ldim <= vc": "refuted"})
    assert run("conjecture", "vc", "td", "--timeout", "0")[0] == 3
    assert "ldim <= vc: refuted" in run("atlas", "vc_dimension", "ldim")[1].out
    out = " ".join(run("atlas", "eluder", "star")[1].out.split())
    assert "star <= eluder: theorem" in out and "No smaller class" in out
    place = json.loads(run("atlas", "eluder_dimension", "--json")[1].out)
    assert place["name"] == "eluder" and place["points"]["ldim"] is None
    assert run("atlas", "no_such_thing")[0] == 2
    assert json.loads(run("atlas", "--json")[1].out) == tt.atlas.parameters
    assert "Littlestone" in run("atlas", "vc", "ldim", "--relations")[1].out
    assert "(false under" in run("atlas", "vc", "compression", "--relations")[1].out
    assert len(json.loads(run("atlas", "--find", "ldim > vc", "--json")[1].out)["rows"]) == 4
    assert run("atlas", "--find", "vc > ldim")[0] == 3
    status, (_, err) = run("atlas", "diamter")
    assert status == 2 and "did you mean diameter" in err


def test_no_path_of_the_diagram_joins_a_refuted_pair():
    pairs = {(a, b): Relation("", "refuted") for a in "abc" for b in "abc" if a != b}
    pairs["a", "b"] = Relation("", "conjecture", tried=5)
    pairs["b", "c"] = Relation("", "conjecture", tried=9)
    R = Conjectures(dict.fromkeys("abc", "vc"), pairs, None, (), None, ())
    assert list(R.hasse.edges) == [(("b",), ("c",))]


def test_a_theorem_in_one_direction_is_not_shown_as_an_equality():
    pairs = {(a, b): Relation("", "unknown") for a in "abc" for b in "abc" if a != b}
    pairs["a", "b"] = Relation("", "theorem")
    pairs["b", "c"] = pairs["c", "a"] = Relation("", "conjecture", points=5)
    place = Conjectures(dict.fromkeys("abc", "vc"), pairs, None, (), None, ()).place("a")
    assert (place.equal, place.below, place.above) == ((), ("c",), ("b",))
    assert "is at most b [theorem]" in str(place)
