import networkx as nx
import pytest

import theorytools as tt

EDGES = [(0, 1), (1, 2), (2, 3), (1, 3), (3, 10)]
GRAPH = nx.Graph(EDGES)
CLEAN = "".join(f"{u} {v}\n" for u, v in EDGES)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "input.txt"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# Nodes: 5\n# FromNodeId\tToNodeId\n" + CLEAN.replace(" ", "\t"),
        "% sym unweighted\n" + CLEAN,
        "A small graph of ours\n\n" + CLEAN,
        "Source,Target\n" + CLEAN.replace(" ", ","),
        "left;right\n" + CLEAN.replace(" ", ";"),
        "source,target,weight\n" + CLEAN.replace(" ", ",").replace("\n", ",0.5\n"),
        CLEAN.replace("\n", " {'weight': 2}\n"),
        CLEAN + "1 0\n2 2\n",
    ],
)
def test_edge_lists(path, text):
    path.write_bytes(text.encode())
    assert tt.load(path, "edgelist") == tt.FunctionClass.from_graph(GRAPH)
    assert tt.load(path, "edgelist", closed=False) == tt.FunctionClass.from_graph(GRAPH, False)


def test_vertices_may_be_words_or_huge(path):
    for edges in ([("a", "b"), ("b", "é")], [(10**30, 1), (1, -2)]):
        path.write_text("".join(f"{u} {v}\n" for u, v in edges), "utf-8")
        assert tt.load(path, "edgelist") == tt.FunctionClass.from_graph(nx.Graph(edges))


@pytest.mark.parametrize(
    ("text", "message", "options", "edges"),
    [
        ("0 1 5\n1 2 7\n", "line 1.*drop_columns=2", {"drop_columns": 2}, [(0, 1), (1, 2)]),
        ("4 3\n0 1\n1 2\n2 3\n", "line 1.*header=", {"header": True}, [(0, 1), (1, 2), (2, 3)]),
        ("a b\nc d\n", "line 1.*header=", {"header": False}, [("a", "b"), ("c", "d")]),
        ("0 1\n- 1\n", "line 2.*header=False", {"header": False}, ["01", "-1"]),
        ("0 1\n1 x\n", "line 2.*header=False", {"header": False}, ["01", "1x"]),
    ],
)
def test_ambiguous_edge_lists(path, text, message, options, edges):
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        tt.load(path, "edgelist")
    assert tt.load(path, "edgelist", **options) == tt.FunctionClass.from_graph(nx.Graph(edges))


@pytest.mark.parametrize("text", ["0 1\n2\n1 2\n", "0,1\n2,\n1,2\n", "0 1\n1 2 3\n1 2\n"])
def test_a_line_that_is_no_edge(path, text):
    path.write_text(text)
    with pytest.raises(ValueError, match="line 2"):
        tt.load(path, "edgelist")


@pytest.mark.parametrize(
    "format", ["adjlist", "gexf", "gml", "graph6", "graphml", "pajek", "sparse6"]
)
def test_the_formats_of_networkx(tmp_path, format):
    graph, path = nx.petersen_graph(), tmp_path / f"graph.{format}"
    getattr(nx, f"write_{format}")(graph, path)
    assert tt.load(path) == tt.FunctionClass.from_graph(graph)
    path.write_bytes(b"\xff<")
    with pytest.raises(ValueError, match=format):
        tt.load(path)


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("1 2\n{}\n3\n", "sets"),
        ("1,2\n∅\n\n3,\n,,\n", "sets"),
        ("# three sets\n{1, 2}\n{}\n{3}\n", None),
        ("A = {2, 1},\nB = {},\nC = {3}\n", None),
        ("A: 1 2\nB:\nC: 3\n", "sets"),
    ],
)
def test_set_systems(path, text, format):
    path.write_text(text, "utf-8")
    F = tt.load(path, format)
    assert tt.FunctionClass.from_sets([{1, 2}, set(), {3}]) == F
    assert F.names == (("A", "B", "C") if text.startswith("A") else None)


def test_a_title_is_not_taken_for_a_set(path):
    path.write_text("Our sets\n1 2\n3\n")
    with pytest.raises(ValueError, match=r"line 1.*skip_lines=1"):
        tt.load(path, "sets")
    assert len(tt.load(path, "sets", skip_lines=1)) == 2
    assert len(tt.load(path, "sets", header=False)) == 3


@pytest.mark.parametrize("format", ["adjlist", "gml", "graph6", "pajek", "sparse6"])
def test_a_graph_in_text_may_have_a_mark_any_line_ends_and_blank_lines(format, path):
    G = nx.path_graph(4)
    getattr(nx, f"write_{format}")(G, path)
    text = path.read_text()
    for variant in ("\ufeff" + text, text.replace("\n", "\r"), text + " \n\n"):
        path.write_bytes(variant.encode())
        assert tt.load(path, format) == tt.FunctionClass.from_graph(G)
    path.write_text(text, "utf-16")
    assert tt.load(path, format, encoding="utf-16") == tt.FunctionClass.from_graph(G)
    path.write_text("")
    with pytest.raises(ValueError, match=path.name):
        tt.load(path, format)
