"""Published values and relations for teaching, compression and structure."""

import pytest

import theorytools as tt
from tests.support.oracles import teaching as oracle

classes, spaces = tt.classes, tt.spaces


def teaching_dimensions(F):
    return (
        tt.best_case_teaching_dimension(F),
        tt.recursive_teaching_dimension(F),
        tt.teaching_dimension(F),
    )


def test_warmuths_class():
    F = classes.warmuth()
    assert (len(F), tt.vc_dimension(F), teaching_dimensions(F)) == (10, 2, (3, 3, 3))
    assert tt.no_clash_teaching_dimension(F) == 2
    assert tt.compression_size(F, labelled=False) == 3


def test_the_class_of_chen_cheng_and_tang():
    F = classes.chen_cheng_tang()
    assert (len(F), tt.vc_dimension(F), teaching_dimensions(F)) == (100, 3, (5, 5, 5))


def test_no_clash_teaching_halves_the_cube():
    assert [tt.no_clash_teaching_dimension(classes.cube(m)) for m in range(7)] == [
        0,
        1,
        1,
        2,
        2,
        3,
        3,
    ]


def test_the_class_with_a_large_dual_is_maximum():
    F = classes.large_dual()
    assert (tt.is_maximum(F), tt.vc_dimension(F), tt.vc_dimension(F.dual())) == (True, 1, 3)


def test_dimensions_of_the_catalogue():
    def both(F):
        return tt.vc_dimension(F), tt.littlestone_dimension(F)

    sizes = range(1, 13)
    assert [both(classes.thresholds(n))[1] for n in sizes] == [
        (n + 1).bit_length() - 1 for n in sizes
    ]
    assert [both(classes.intervals(n))[1] for n in sizes] == [1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5]
    for n in (2, 3, 4):
        assert both(classes.small_sets(7, n)) == both(classes.parities(n)) == (n, n)
        assert both(classes.monomials(n)) == (n, n + 1)


@pytest.mark.parametrize(
    "claim",
    [
        "td_min <= rtd <= td",
        "nctd <= rtd <= ldim",
        "nctd <= vc",
        "rtd <= vc",
        "not is_maximum or (is_ample and is_maximal)",
        "not is_ample or has_corner_peeling",
    ],
)
def test_relations_on_four_points(claim):
    assert tt.check(claim, over=spaces.classes(max_points=4)).status == "holds"


def test_compression_lies_around_vc_on_three_points():
    claim = "compression <= vc <= compression(labelled=False)"
    assert tt.check(claim, over=spaces.classes(max_points=3)).status == "holds"


def test_recursive_teaching_is_the_hardest_best_case_of_a_subclass():
    for F in (*spaces.classes(points=2), classes.cube(3), classes.warmuth()):
        subclasses = (F.take(rows) for rows in oracle.subsets(range(len(F))))
        hardest = max(map(tt.best_case_teaching_dimension, subclasses))
        assert tt.recursive_teaching_dimension(F) == hardest


def test_recursive_teaching_adds_over_products():
    rtd = tt.recursive_teaching_dimension
    for F in (classes.warmuth(), classes.intervals(3)):
        for G in (*spaces.classes(points=2), classes.warmuth()):
            assert rtd(F.product(G)) == rtd(F) + rtd(G)
