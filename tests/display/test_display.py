import io
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import theorytools as tt
from tests.support.cases import BINARY, MANY, as_class, random_rows, seeds
from tests.support.solved import BUILT_IN, solved
from tests.support.specimens import AWKWARD, SPECIMENS, awkward_class, specimen
from theorytools.display.arrange import arrange
from theorytools.display.blocks import Fork, Table
from theorytools.display.describe import describe
from theorytools.display.scene import Line, stacked


def block(value, form, **options):
    return next(part for part in describe(value, **options) if isinstance(part, form))


def branches(fork):
    """Each leaf's label, with the (node, edge) labels on the way to it."""
    if not fork.children:
        yield (), fork.label
    for edge, child in fork.children:
        yield from ((((fork.label, edge), *path), leaf) for path, leaf in branches(child))


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_text_of_a_class_and_a_tree():
    assert str(tt.FunctionClass(["01", "1*"], "ab")).splitlines() == [
        "2 partial functions on 2 points, labels {0, 1}",
        "   | a b",
        "---+----",
        "f0 | 0 1",
        "f1 | 1 *",
    ]
    assert str(tt.Tree([[3], [1, 5]])).splitlines() == ["3", "├─ -1: 1", "└─ +1: 5"]


def test_each_leaf_has_a_function_with_the_signs_of_its_path():
    for rng in seeds(40):
        rows, points = random_rows(rng, BINARY[0])
        result = tt.littlestone_dimension.solve(as_class(rows, points, (0, 1)))
        if rows:
            found = list(branches(block(result, Fork)))
            assert len(found) == 2**result.value
            for path, leaf in found:
                assert tuple(map(int, leaf)) in rows
                assert all(leaf[int(x)] == y for x, y in path)


def test_the_marked_cells_have_every_pattern_of_a_shattered_set():
    for rng in seeds(40):
        rows, points = random_rows(rng, MANY[0])
        result = tt.fat_shattering_dimension.solve(as_class(rows, points), 1)
        if result.value > 0:
            table, (xs, levels) = block(result, Table), vars(result.witness).values()
            marked = {i for i, _ in table.marked if i >= 0}
            signs = {
                tuple(int(table.rows[i][x + 1]) > s for x, s in zip(xs, levels)) for i in marked
            }
            assert len(signs) == len(marked) == 2**result.value


def test_the_drawn_learner_makes_no_more_mistakes_than_the_dimension():
    for rng in seeds(40):
        rows, points = random_rows(rng, BINARY[0], most_points=3)
        result = tt.littlestone_dimension.solve(as_class(rows, points), certify=True)
        if rows:
            drawn = block(result, Fork, kind="proof")
            assert max(len(path) for path, _ in branches(drawn)) == result.value


def test_the_graph_has_the_edges_of_the_one_inclusion_graph():
    for F in (tt.classes.intervals(4), tt.classes.hexagon()):
        graph, rows = describe(F, kind="graph")[1], list(F)
        drawn = {(frozenset((rows[u], rows[v])), x) for u, v, x in graph.edges}
        edges = F.one_inclusion_graph().edges(data="point")
        assert drawn == {(frozenset((f, g)), str(x)) for f, g, x in edges}


def test_large_objects_are_cut_short_and_say_so():
    for name in SPECIMENS:
        value, options = specimen(name)
        if name.endswith(("large", "deep")):
            assert "Showing" in value.latex(**options)
        assert len(str(value).splitlines()) < 80
    graph = tt.FunctionClass.from_edges([(v, v + 1) for v in range(50_000)])
    tt.settings.memory = 50 << 20
    assert "20 of 50,001 functions" in str(tt.vc_dimension.solve(graph))
    assert "Showing" not in tt.classes.thresholds(30).latex(rows=31, columns=30)


def test_a_witness_is_kept_when_the_table_is_cut():
    F = tt.FunctionClass([[0] * 40 + [a, b] for a in (0, 1) for b in (0, 1)])
    table = block(tt.vc_dimension.solve(F), Table)
    assert {table.header[j] for i, j in table.marked if i < 0} == {"40", "41"}


def test_rounded_bounds_are_still_true():
    third = tt.rational("1/3")
    result = tt.Result("rate", {}, third - third**30, third + third**30)
    assert str(result) == "0.3333333333 <= rate <= 0.3333333334"
    assert str(tt.Result("rate", {}, third**20000, third**20000)) == "0 <= rate <= 0.0000000001"


def test_labels_stay_text_in_html():
    for value in (awkward_class(), tt.Tree.constant(AWKWARD[:3])):
        page = Page(value._repr_html_())
        assert {"x_1 & <b>%", "=1+1"} <= set(page.texts)
        assert not page.tags & {"b", "i"}


@pytest.mark.parametrize("name", SPECIMENS)
def test_a_picture_holds_all_of_its_shapes_and_fits_a_page(name):
    value, options = specimen(name)
    scene = stacked([arrange(part) for part in describe(value, typeset=True, **options)])
    assert scene.width < 470 and scene.height < 650
    for shape in scene.strokes():
        for x, y in shape.points if isinstance(shape, Line) else [shape[:2]]:
            assert 0 <= x <= scene.width and 0 <= y <= scene.height


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", ["class-awkward", "shattered-tree", "graph", "profile", "rate"])
def test_a_figure_has_ink(name):
    from matplotlib.image import imread

    value, options = specimen(name)
    pixels = imread(io.BytesIO(value.draw(**options)._repr_png_()))[..., :3]
    assert 0.005 < (pixels.min(axis=2) < 0.5).mean() < 0.3


@pytest.mark.parametrize("q", BUILT_IN, ids=lambda q: q.name)
def test_the_result_of_every_quantity_is_shown(q):
    result = solved(q)
    assert q.name in str(result).splitlines()[0]
    assert any(q.name in text for text in Page(result._repr_html_()).texts)
    assert q.latex in result.latex()
    for evidence in (result.witness, result.proof):
        if hasattr(evidence, "latex"):
            assert evidence.latex() and " object at " not in str(evidence)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with TikZ")
def test_all_latex_compiles(tmp_path):
    parts = [value.latex(**options) for value, options in map(specimen, SPECIMENS)]
    parts += [solved(q).latex() for q in BUILT_IN]
    every = [
        chr(code) for code in [*range(1, 0x180), *range(0x391, 0x3CA)] if not chr(code).isdigit()
    ]
    parts += [tt.FunctionClass([every], [f"[{c}" for c in every]).latex(columns=500)]
    parts += [tt.Tree.constant(AWKWARD[i : i + 3]).latex() for i in (0, 3)]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,tikz}\begin{document}"
    (tmp_path / "all.tex").write_text("\n\n".join([preamble, *parts, r"\end{document}"]), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, re.findall(rb"^!.*\n.*\n.*", done.stdout, re.M)


def test_a_notebook_shows_tables_and_pictures():
    import nbformat
    from nbclient import NotebookClient

    sources = [
        "import theorytools as tt; tt.classes.thresholds(3)",
        "z = tt.Tree([[1], [0, 2]]); z",
        "z.draw()",
    ]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(book, timeout=300, startup_timeout=300, kernel_name="python3").execute()
    table, tree, figure = ([o.data for o in cell.outputs if "data" in o] for cell in book.cells)
    assert "table" in Page(table[0]["text/html"]).tags
    assert "svg" in Page(tree[0]["text/html"]).tags
    assert ["image/png" in shown for shown in figure] == [True]


def test_a_missing_extra_is_named():
    code = (
        "import sys; sys.modules['matplotlib'] = None; import theorytools as tt; "
        "z = tt.Tree([[0]]); z.latex(), z._repr_html_(); z.draw()"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert 'pip install ".[plot]"' in error.splitlines()[-1]


def test_pictures_can_be_saved(tmp_path):
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml", "tex": b"\\begin{tikzpicture}"}
    for suffix, start in starts.items():
        tt.save(tt.Tree([[0]]), path := Path(tmp_path, f"z.{suffix}"))
        assert path.read_bytes().startswith(start)


def test_bad_options():
    F = tt.classes.cube(2)
    with pytest.raises(TypeError, match="no option colour"):
        F.latex(colour="red")
    with pytest.raises(ValueError, match="rows is 0"):
        F.draw(rows=0)
    with pytest.raises(ValueError, match="certify=True"):
        tt.vc_dimension.solve(F).latex(kind="proof")
    with pytest.raises(ValueError, match="has 1 values; give 2"):
        tt.curve([1, 2], {"rate": [1]})
