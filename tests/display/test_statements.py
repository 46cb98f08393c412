"""A printed statement is true as printed, in every form."""

import os
import subprocess
import sys

import pytest

import theorytools as tt

F = tt.classes.thresholds(3)


def first_line(result):
    return str(result).split("\n")[0]


def test_an_argument_that_is_switched_off_is_shown():
    result = tt.compression_size.solve(F, labelled=False)
    assert first_line(result) == "compression_size(labelled=False) = 1"
    assert repr(result) == "<Result: compression_size(labelled=False) = 1>"
    assert r"\operatorname{SC}(\mathcal{F}, \mbox{labelled} = \mbox{False}) = 1" in result.latex()
    assert "compression_size(labelled=False) = 1" in result._repr_html_()
    regret = tt.minimax_regret.solve(tt.problems.coin(), 1, randomized=False)
    assert first_line(regret) == "minimax_regret(rounds=1, randomized=False) = 1"


def test_an_argument_at_its_default_is_left_out():
    assert first_line(tt.compression_size.solve(F, labelled=True)) == "compression_size = 1"
    result = tt.packing_number.solve(F, 2, 0.5, p="inf")
    assert first_line(result) == "packing_number(on=2, scale=1/2) = 3"


def test_optional_arguments_cannot_be_confused_in_latex():
    assert r"\mbox{rounds} = 1" in tt.randomized_littlestone_dimension.solve(F, rounds=1).latex()
    assert (
        r"\mbox{mistakes} = 1" in tt.randomized_littlestone_dimension.solve(F, mistakes=1).latex()
    )


def test_what_claim_text_cannot_spell_is_named_and_never_cut():
    tree = first_line(tt.zero_cover_number.solve(F, tt.Tree([[1], [2, 0]])))
    assert tree == "zero_cover_number(on=z) = 4, where z is Tree([[1], [2, 0]])"
    sample = first_line(tt.growth_function.solve(F, [0] * 99 + [1]))
    assert sample.startswith("growth_function(on=S) = 3, where S is (0, 0, ")
    P = tt.problems.coin()
    gap = first_line(tt.always_aerm_gap.solve(P, tt.rules.erm(P, "last"), 2))
    assert gap == "always_aerm_gap(rule=A, n=2) = 0, where A is erm {ties: last}"


def test_every_argument_of_a_users_quantity_is_shown():
    @tt.quantity
    def surplus(k, G, bonus=1, twice=True):
        return (len(G) - k + (bonus or 0)) * (2 if twice else 1)

    result = surplus.solve(1, F, None, False)
    assert repr(result) == "<Result: surplus(k=1, G=G, bonus=None, twice=False) = 3>"
    assert first_line(result).endswith("where G is 4 functions on 3 points, labels {0, 1}")
    undeclared = tt.Result("never_declared", {"F": F, "strict": False}, 1, 2)
    assert first_line(undeclared) == "1 <= never_declared(strict=False) <= 2"


def test_an_unfinished_call_is_named_with_its_arguments():
    with pytest.raises(tt.Unfinished, match=r"compression_size\(labelled=False\) is only known"):
        _ = tt.Result("compression_size", {"F": F, "labelled": False}, 1, 2).value


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal")
def test_the_progress_line_leaves_stdout_alone():
    code = (
        "from theorytools.display.progress import Progress\n"
        "line = Progress(); print('an answer'); line.close()"
    )
    reader, terminal = os.openpty()
    try:
        printed = subprocess.check_output(
            [sys.executable, "-c", code], stderr=terminal, env=os.environ | {"TERM": "xterm"}
        )
        assert os.read(reader, 4096)  # the line had the terminal
    finally:
        os.close(reader)
        os.close(terminal)
    assert printed == b"an answer\n"
