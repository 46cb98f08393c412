"""What makes a figure fit for a paper."""

import re
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from matplotlib.figure import Figure

import theorytools as tt
from tests.support.cases import seeds
from tests.support.solved import BUILT_IN, solved
from tests.support.specimens import NAMED_Z, SMALL_Z, SPECIMENS, specimen, waves
from theorytools.display.arrange import arrange
from theorytools.display.blocks import Fork, Row
from theorytools.display.describe import describe
from theorytools.display.scene import Edge, Node


def texts(value, **options):
    return [text.get_text() for text in value.draw(**options).axes[0].texts]


def assert_labels_are_clear(scene):
    """By points along each edge, so as not to trust the layout's own test of a crossing."""
    edges = [shape for shape in scene.shapes if isinstance(shape, Edge)]
    labels = [edge.text.box for edge in edges if edge.text.box.width]
    nodes = [shape.box for shape in scene.shapes if isinstance(shape, Node)]
    for a, b in combinations(labels + nodes, 2):
        apart = 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= a.height + b.height
        assert apart, (a, b)
    for points in (edge.line.points for edge in edges):
        for (x, y), (u, v) in pairwise(points):
            near = [box for box in labels if min(y, v) - 9 < box.y < max(y, v) + 9]
            for t in range(21):
                a, b = x + t * (u - x) / 20, y + t * (v - y) / 20
                assert not any(
                    2 * abs(a - box.x) < box.width and 2 * abs(b - box.y) < box.height
                    for box in near
                )


@pytest.mark.parametrize("name", SPECIMENS)
def test_no_edge_runs_into_a_label(name):
    value, options = specimen(name)
    for block in describe(value, typeset=True, **options):
        assert_labels_are_clear(arrange(block))


def test_no_edge_runs_into_a_label_in_a_tree_of_any_shape():
    def grown(rng, depth):
        below = range(rng.choice([0, 1, 2, 2, 3]) if depth else 0)
        children = [("+" * rng.choice([1, 2, 9]), grown(rng, depth - 1)) for _ in below]
        return Fork("x" * rng.choice([1, 3, 12]), children, bare=not children)

    for rng in seeds(60):
        assert_labels_are_clear(arrange(grown(rng, 3)))


@pytest.mark.parametrize("q", BUILT_IN, ids=lambda q: q.name)
def test_every_title_is_a_formula_that_matplotlib_reads(q):
    assert texts(solved(q), rows=1, depth=1)[0].startswith("$")


def test_a_rounded_title_is_still_true():
    third = Fraction(1, 3)
    near = third + third**30
    assert r"\approx 0.3333$" in tt.Result("rate", {}, near, near).latex()
    assert re.search(r"0\.3333 \\le .* \\le 0\.3334\$", tt.Result("rate", {}, third, near).latex())


def drawn_trees(result, **options):
    (row,) = (block for block in describe(result, **options) if isinstance(block, Row))
    return {panel.title: panel.blocks[0] for panel in row.panels}


def along(fork, signs):
    below = along(fork.children[signs[0] > 0][1], signs[1:]) if fork.children else []
    return [fork, *below]


def test_a_cover_is_its_trees_side_by_side():
    result = tt.zero_cover_number.solve(tt.classes.thresholds(3), SMALL_Z)
    trees = drawn_trees(result)
    assert list(trees) == ["z", "v1", "v2", "v3", "v4"]
    for fork, tree in zip(trees.values(), (SMALL_Z, *result.witness.cover)):
        for signs in ((-1, -1, 1), (-1, 1, 1), (1, -1, 1), (1, 1, 1)):
            assert tuple(int(node.label) for node in along(fork, signs)) == tree.along(signs)
    assert len(drawn_trees(result, trees=2)) == 3 and "2 of 4 trees" in result.latex(trees=2)


def test_a_packing_has_each_members_name_values_and_path():
    F = waves()
    result = tt.weak_packing_number.solve(F, NAMED_Z, 0.9)
    trees = drawn_trees(result)
    for f, path in zip(result.witness.functions, result.witness.paths):
        nodes = along(trees[F.names[list(F).index(f)]], path)
        assert all(node.marked for node in nodes)
        values = [f[F.column(x)] for x in NAMED_Z.along(path)]
        assert [node.label for node in nodes] == [f"{float(y):.3f}" for y in values]


def test_leaves_have_the_functions_names():
    assert {"$f_{0}$", "$f_{3}$"} <= {*texts(tt.littlestone_dimension.solve(tt.classes.cube(2)))}
    assert len({*texts(specimen("real-fat-tree")[0])} & {*waves().names}) == 8


@pytest.mark.parametrize(
    ("values", "options", "shown", "is_rounded"),
    [
        (["1/2", "1/3", 2], {}, ["1/2", "1/3", "2"], False),
        ([0.5, 0.37, 2], {}, ["0.50", "0.37", "2"], False),
        ([0.9092974268256817, "1/2", -0.25], {}, ["0.909", "0.500", "-0.250"], True),
        ([0.123411111, 0.123444444, 0], {}, ["0.12341", "0.12344", "0"], True),
        ([1.23456e-9, 2e-9, 0], {}, ["1.23e-9", "2.00e-9", "0"], True),
        (["1/3", "1/2", 1], {"digits": 2}, ["0.33", "0.50", "1"], True),
    ],
)
def test_numbers_are_short_and_in_one_form(values, options, shown, is_rounded):
    _, table, *notes = describe(tt.FunctionClass([values]), **options)
    assert table.rows[0][1:] == shown and bool(notes) == is_rounded


def test_a_printed_profile_has_one_form_of_number():
    printed = str(tt.fat_shattering_dimension.profile(waves()))
    assert "/" not in printed and {len(x) for x in re.findall(r"\.(\d+)", printed)} == {2}


def test_a_rounded_table_is_not_read_back_as_the_class(tmp_path):
    tt.save(waves(), tmp_path / "F.tex")
    with pytest.raises(ValueError, match="rounded"):
        tt.load(tmp_path / "F.tex")


def test_labels_are_mathematics_only_when_asked():
    label = r"$\theta_{\mathrm{a\ name\ that\ is\ too\ long}}$"
    z = tt.Tree([["$x_1$ & 5%"], [label, "$5"]])
    assert r"\$x\_1\$ \& 5\%" in z.latex() and "\\theta" not in z.latex()
    assert r"$x_1$ \& 5\%" in z.latex(math=True) and label in z.latex(math=True)
    assert texts(z)[-3] == r"\$x_1\$ & 5%"
    assert texts(z, math=True)[-3:] == ["$x_1$ & 5%", label, r"\$5"]


def test_tikz_has_named_styles_and_nodes():
    source = specimen("weak-packing")[0].latex()
    commands = re.findall(r"^\\(?:node|path)\[([^],]*)(.*)", source, re.M)
    assert {style for style, _ in commands} >= {"tt node", "tt marked node", "tt marked edge"}
    for style, rest in commands:
        assert f"{style}/.style" in source and not re.search("font=|fill=|draw=", rest)
    assert r"\path[tt edge] (n" in source


def test_a_picture_is_scaled_to_given_axes():
    sizes = []
    for width in (3, 6):
        figure = Figure(figsize=(width, width), layout="constrained")
        left, right = figure.subplots(1, 2)
        assert SMALL_Z.draw(ax=right) is figure and not left.texts
        figure.draw_without_rendering()
        sizes.append(right.texts[0].get_fontsize() / right.bbox.width)
    assert sizes[0] == pytest.approx(sizes[1])
    with pytest.raises(TypeError, match="give one Axes"):
        SMALL_Z.draw(ax=figure)


def test_a_curve_on_given_axes_has_its_own_coordinates():
    ax = Figure().subplots()
    tt.curve([1, 2], {"$ rate $": [5, 7]}, log="y").draw(ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 5], [2, 7]] and ax.get_yscale() == "log"
    assert [text.get_text() for text in ax.get_legend().texts] == [r"\$ rate \$"]


def test_the_strategies_of_a_protocol_name_their_points_and_actions():
    F = tt.classes.singletons(3)
    result = tt.apple_tasting_mistakes.solve(F, 2, randomized=True, certify=True)
    assert "$x$ = 2" in texts(result) and "$y$ = 0" in texts(result)
    proof = texts(result, kind="proof")
    assert {"$x$ = 0, 1, 2:", "$a$ = 0 w.p. 3/5, else 1", "$x$ = 0, $a$ = 1, sees 1"} <= set(proof)
    assert not any("None" in text for text in proof)
