"""``tt.analyze`` gives what the quantities give, in each of its forms."""

from fractions import Fraction

import pytest

import theorytools as tt
from theorytools.core import quantities

THRESHOLDS, REAL = tt.classes.thresholds(3), tt.classes.monotone(2, 4)


def names(analysis):
    return list(dict.fromkeys(result.quantity for result in analysis.results))


@pytest.mark.usefixtures("only_built_ins")
def test_it_leads_with_dimensions_covers_packings_and_rademacher_complexities():
    main = "vc ldim fat seq_fat growth zero_cover cover seq_cover packing weak_packing"
    main += " strong_packing rademacher seq_rademacher"
    expected = [quantities.find_quantity(name).name for name in main.split()]
    assert names(tt.analyze(THRESHOLDS, timeout=None)) == expected
    everything = names(tt.analyze(THRESHOLDS, all=True, depth=1, timeout=None))
    assert everything[: len(expected)] == expected and "teaching_dimension" in everything


def test_each_row_of_the_frame_is_the_call_that_names_it():
    classes = {"thresholds": THRESHOLDS, "real": REAL}
    frame = tt.analyze(classes, timeout=None).to_pandas()
    assert list(frame.columns) == list(classes) and frame.loc["vc_dimension", "real"] is None
    assert "weak_packing_number(on=3, scale=1/2)" in frame.index
    for name, F in classes.items():
        for call, value in frame[name].dropna().items():
            if isinstance(value, tt.Profile):
                assert value(Fraction(3, 2)) == getattr(tt, call)(F, Fraction(3, 2))
            else:
                assert value == tt.evaluate(call, F=F), call


def test_a_profile_is_true_as_printed():
    F = tt.FunctionClass([[0, 0], [0, 3], [1, 0], [1, 3], ["1/2", 7]])
    row = next(line for line in str(tt.analyze(F, depth=1)).splitlines() if " fat_" in line)
    assert "2 up to 1, 1 up to 7, then 0" in row
    assert [tt.fat_shattering_dimension(F, a) for a in (1, "1.01", 7, "7.01")] == [2, 1, 1, 0]


def test_what_is_unfinished_is_never_called_exact():
    F = tt.FunctionClass([[(i * j * j) % 17 + i % 5 for j in range(12)] for i in range(80)])
    analysis = tt.analyze(F, timeout=0)
    row = next(line for line in str(analysis).splitlines() if " fat_" in line)
    assert " at " in row and "partial" in row and "up to" not in row
    assert isinstance(analysis.to_pandas().loc["fat_shattering_dimension", "F"], str)
    assert r"\alpha = " in analysis.latex()


@pytest.mark.parametrize(
    "F",
    [
        tt.FunctionClass([], points="ab"),
        tt.FunctionClass([[5, 5]]),
        tt.FunctionClass([["a", "b"], ["c", "a"], ["b", "b"]]),
        tt.FunctionClass(["0*", "11", "10"]),
        tt.FunctionClass([[0.1, -2.5], [0.3, 1e-3]]),
        tt.LearningProblem([[0, 1], [1, 0]]),
    ],
    ids=["empty", "constant", "words", "partial", "floats", "problem"],
)
def test_unusual_subjects_alone_and_beside_another(F):
    for analysis in (tt.analyze(F, depth=1), tt.analyze(F, REAL, depth=1)):
        assert analysis.results and all(result.exact for result in analysis.results)
        assert "<table" in analysis._repr_html_() and "tabular" in analysis.latex()
        assert len(analysis.to_pandas()) and "exact" in str(tt.analyze(F, depth=1))


def test_a_long_fraction_is_rounded_only_for_display():
    analysis = tt.analyze(tt.FunctionClass([[0], [Fraction(10**12, 3**25)]]), only="rademacher")
    assert "≈0.29506" in str(analysis) and r"{\approx}0.29506" in analysis.latex()
    assert analysis.to_pandas().iloc[0, 0] == Fraction(10**12, 4 * 3**25)


def test_names_stay_text():
    analysis = tt.analyze({r"<b>\input{x}&": THRESHOLDS, "G": THRESHOLDS}, only=["vc"])
    assert "<b>" not in analysis._repr_html_() and r"\input" not in analysis.latex()


def test_wrong_evidence_and_bad_input_raise():
    @tt.quantity(checker=lambda result, F: (0, None))
    def overstated(F):
        return 1

    with pytest.raises(tt.CertificateError):
        tt.analyze(THRESHOLDS, only="overstated")
    with pytest.raises(TypeError, match="FunctionClass"):
        tt.analyze([[0, 1]])
    with pytest.raises(ValueError, match="give a class"):
        tt.analyze([])
    with pytest.raises(ValueError, match="timeout"):
        tt.analyze(THRESHOLDS, timeout=-1)


def test_a_named_quantity_gets_a_scale_on_a_binary_class_too():
    frame = tt.analyze({"binary": THRESHOLDS, "real": REAL}, only="seq_fat").to_pandas()
    expected = [tt.sequential_fat_shattering_dimension(F, 1) for F in (THRESHOLDS, REAL)]
    assert frame.values.tolist() == [expected]


def test_a_rounded_number_keeps_its_exponent():
    F = tt.FunctionClass([[0], [Fraction(2, 3 * 10**12)]])
    analysis = tt.analyze(F, only="rademacher", depth=1)
    assert "≈3.3333e-13" in str(analysis)
    assert r"{\approx}3.3333 \cdot 10^{-13}" in analysis.latex()


def test_certify_proves_both_sides():
    F = tt.classes.thresholds(7)
    for certify, note in [(False, "witness checked"), (True, "both sides checked")]:
        assert note in str(tt.analyze(F, only="ldim", certify=certify))


@pytest.mark.usefixtures("only_built_ins")
def test_a_quantity_has_one_row_though_the_classes_list_it_in_different_groups():
    classes = {"binary": THRESHOLDS, "letters": tt.FunctionClass([["a"], ["b"], ["c"]])}
    analysis = tt.analyze(classes, all=True, depth=1, timeout=None)
    row = analysis.to_pandas().loc["natarajan_dimension"]
    assert list(row) == [tt.natarajan_dimension(F) for F in classes.values()]
    titles = [line.partition("|")[0] for line in str(analysis).splitlines()]
    assert len(set(titles)) == len(titles)


def test_an_iterator_of_names_serves_every_class():
    frame = tt.analyze(THRESHOLDS, THRESHOLDS, only=iter(["vc", "ldim"])).to_pandas()
    assert frame.to_numpy().tolist() == [[1, 1], [2, 2]]


def test_all_is_true_or_false():
    with pytest.raises(TypeError, match="give True or False"):
        tt.analyze(THRESHOLDS, all="no")
