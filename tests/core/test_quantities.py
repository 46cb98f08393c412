import decimal
import math
import pickle
from dataclasses import replace
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

import theorytools as tt
from theorytools.core.quantities import all_quantities, find_quantity
from theorytools.core.run import Later

F = tt.FunctionClass(["000", "001", "011", "111"])


def _endless(run, F):
    run.bound_below(2, "a witness")
    run.bound_above(5)
    while True:
        run.tick()


endless = tt.Quantity(_endless)


def test_bounds_are_never_called_a_value():
    result = endless.solve(F, timeout=0.01)
    assert (result.lower, result.upper, result.exact) == (2, 5, False)
    for ask in (
        lambda: result.value,
        lambda: endless(F, timeout=0),
        lambda: endless.at_least(3, F, timeout=0),
    ):
        with pytest.raises(tt.Unfinished, match="between 2 and 5") as caught:
            ask()
        assert pickle.loads(pickle.dumps(caught.value)).result.witness == "a witness"


def test_a_long_timeout_costs_a_short_search_no_witness():
    asked = []

    def search(run, slow):
        asked.append(run.wants_witness)
        while slow and not run.wants_witness:
            run.tick()
        run.exactly(3)

    quantity = tt.Quantity(search)
    assert quantity(False, timeout=600) == 3 and quantity.at_least(3, False, timeout=600)
    assert asked == [False, False]
    assert quantity(True, timeout=600) == 3
    assert asked[2:] == [False, True]


def test_a_witness_for_later_is_built_once_and_only_if_read():
    built = []

    def search(run):
        for size in (1, 2):
            run.bound_below(size, Later(lambda size=size: built.append(size) or size))
        run.bound_above(2)

    assert tt.Quantity(search)(timeout=1) == 2 and built == []
    assert tt.Quantity(search).solve().witness == 2 and built == [2]


def test_at_least_stops_once_it_is_settled():
    assert endless.at_least(2, F) and not endless.at_least("11/2", F)


def test_an_inner_search_inherits_the_deadline():
    result = tt.Quantity(lambda F: endless(F) + 1).solve(F, timeout=0.01)
    assert not result.exact and result.lower < 0


def test_contradictory_bounds_are_a_bug_not_an_answer():
    def confused(run):
        run.bound_above(1)
        run.bound_below(2)

    with pytest.raises(RuntimeError, match="a bug in confused"):
        tt.Quantity(confused)()


def test_an_interval_value_decides_only_what_its_ends_do():
    rough = tt.Quantity(lambda: tt.Interval(1, 2))
    assert rough().ends == (1, 2) and rough.at_least(1) and not rough.at_least(3)
    with pytest.raises(tt.Undecided):
        rough.at_least("3/2")


def test_verify_rejects_a_changed_result():
    result = tt.littlestone_dimension.solve(F, certify=True)
    for change in (
        {"lower": 3, "upper": 3},
        {"lower": 1, "upper": 1},
        {"witness": (0, 1)},
        {"witness": tt.Tree([[9], [0, 1]])},
        {"quantity": "vc_dimension"},
        {"checker": "..dimensions"},
        {"arguments": {"F": F.take([0, 1, 2])}},
    ):
        with pytest.raises(tt.CertificateError):
            replace(result, **change).verify()


def test_a_value_too_long_to_print_is_rounded_and_says_so():
    assert "= about 3.3333" in repr(tt.Quantity(lambda: Fraction(10**5000, 3)).solve())
    with pytest.raises(ValueError, match=r"timeout is \[about 1"):
        tt.vc_dimension(F, timeout=[10**5000])


def test_bad_calls_name_the_cause():
    with pytest.raises(TypeError, match="missing a required argument: 'scale'"):
        tt.fat_shattering_dimension(F)
    with pytest.raises(TypeError, match="too many"):
        tt.vc_dimension(F, 1)
    with pytest.raises(TypeError, match=r"tt\.FunctionClass\(rows\)"):
        tt.vc_dimension([[0, 1]])
    with pytest.raises(ValueError, match="timeout is -1"):
        tt.vc_dimension(F, timeout=-1)
    with pytest.raises(ValueError, match="positive integer"):
        tt.settings.threads = 0
    with pytest.raises(ValueError, match="already a built-in"):
        tt.quantity(claim="vc")(lambda F: 0)


def test_built_in_quantities_are_public_and_their_names_differ():
    built_in = [
        q
        for q in all_quantities()
        if q.__module__.startswith("theorytools.") and q.name != "heaviest_row"
    ]
    assert len({q.claim for q in built_in}) == len(built_in)
    for q in built_in:
        assert pickle.loads(pickle.dumps(q)) is getattr(tt, q.name) is find_quantity(q.claim)
        assert q.__doc__


def test_ctrl_c_as_a_search_ends_leaves_no_deadline_behind(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    F = tt.classes.thresholds(7)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("theorytools.core.run.Run.__exit__", interrupted)
        tt.loss_bound.solve(tt.problems.coin(), timeout=0)
    assert F.is_isomorphic(F)


def test_a_game_on_many_labels_stops_or_is_refused_while_it_lists_its_moves(monkeypatch):
    monkeypatch.setattr("theorytools.checkers.adversaries.functions_by_label", pytest.fail)
    F = tt.FunctionClass([[0] * 300, [1] * 300], labels=range(300))
    assert not tt.mistake_bound.solve(F, "halving", timeout=0).exact
    tt.settings.memory = 1 << 20
    with pytest.raises(tt.TooLarge, match="each point with each label"):
        tt.mistake_bound(F, "halving")


def test_a_computed_float_is_exact_only_if_it_is_short():
    assert tt.Quantity(lambda: 2.5)() == Fraction(5, 2)
    for rounded in (0.1, np.float64(0.1), np.float32(0.1), sympy.Float(0.1)):
        value = tt.Quantity(lambda x: x)(rounded)
        assert value.lower < Fraction(1, 10) < value.upper
    with pytest.raises(ValueError, match="nan"):
        tt.Quantity(lambda: math.nan)()
    with pytest.raises(ValueError, match="real"):
        tt.Quantity(lambda: sympy.sqrt(-2))()


def test_a_float_that_a_search_reports_is_an_enclosure():
    def search(run):
        for x in (0.1, 0.3, 0.2):
            run.bound_below(x)
        run.bound_above(run.lower)

    value = tt.Quantity(search)()
    assert value.lower < Fraction(3, 10) < value.upper


def test_a_tie_with_a_computed_float_is_not_decided():
    @tt.quantity
    def lg(F):
        return math.log(len(F))

    assert tt.check("lg <= log(size)", tt.spaces.classes(2)).status == "unknown"
    assert tt.check("lg <= log(size + 1)", tt.spaces.classes(2)).status == "holds"


@pytest.mark.parametrize("digits", [5, 15, 50])
@pytest.mark.parametrize(
    "log",
    [mpmath.log, lambda n: decimal.Decimal(n).ln(), lambda n: sympy.log(n).n(mpmath.mp.dps)],
)
def test_floats_of_any_precision_are_rounded_too(log, digits):
    @tt.quantity
    def lg(F):
        return log(len(F))

    with mpmath.workdps(digits), decimal.localcontext(prec=digits):
        for claim in "lg <= log(size)", "lg >= log(size)":
            assert tt.check(claim, tt.spaces.classes(2)).status == "unknown"
        assert tt.check("lg <= log(size + 1)", tt.spaces.classes(2)).status == "holds"
        for short in mpmath.mpf(-2.5), decimal.Decimal("-2.5"), sympy.Float(-2.5):
            assert tt.Quantity(lambda x: x)(short) == Fraction(-5, 2)


def test_the_rounding_error_of_a_difference_is_not_taken_for_its_sign():
    @tt.quantity
    def slack(F):
        return math.log(243, 3) - 5  # -8.9e-16

    assert tt.check("slack >= 0", tt.spaces.classes(1)).status == "unknown"
    assert tt.check("slack < 0", tt.spaces.classes(1)).status == "unknown"
    assert tt.check("slack < 1/10^9", tt.spaces.classes(1)).status == "holds"


def test_a_plain_function_obeys_its_timeout_and_that_of_a_search():
    @tt.quantity
    def never(F):
        while True:
            pass

    def stubborn():
        try:
            never.__wrapped__(None)
        except BaseException:
            return 0

    F = tt.classes.cube(1)
    assert not never.solve(F, timeout=0.01).exact
    assert not tt.Quantity(stubborn).solve(timeout=0.01).exact
    assert tt.check("never <= vc", F, timeout=0.01).status == "unknown"


def test_a_result_is_not_taken_for_its_value():
    result = tt.vc_dimension.solve(tt.classes.cube(3))
    best = tt.maximize("vc", tt.spaces.classes(2))
    for mistake in (
        lambda: result == 3,
        lambda: result != 3,
        lambda: not result,
        lambda: best == 2,
    ):
        with pytest.raises(TypeError, match=r"\.value"):
            mistake()
    assert result == tt.vc_dimension.solve(tt.classes.cube(3))
