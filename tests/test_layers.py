"""Imports point down the list of layers, never up."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import theorytools as tt

PACKAGE = Path(tt.__file__).parent
LAYERS = [
    ["cli"],
    ["analysis"],
    ["discovery"],
    ["files", "display"],
    ["lean"],
    ["atlas"],
    ["theorems"],
    ["prover"],
    ["claims"],
    ["learning"],
    ["dimensions", "covers", "complexity"],
    ["define"],
    ["classes"],
    ["checkers"],
    ["solvers"],
    ["runtime"],
    ["model"],
    ["encodings"],
    ["core"],
]
HEIGHT = {folder: -rank for rank, layer in enumerate(LAYERS) for folder in layer}


def imports(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def folders_used(folder):
    paths = [*(PACKAGE / folder).rglob("*.py"), *(PACKAGE / folder).rglob("*.pyi")]
    names = [name.split(".") for path in paths for name in imports(path)]
    return {name[1] for name in names if name[0] == "theorytools" and name[1:]} - {"__version__"}


def test_every_folder_has_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == HEIGHT.keys()


def test_no_import_points_up():
    for folder, height in HEIGHT.items():
        upward = {used for used in folders_used(folder) if HEIGHT.get(used, 1) > height}
        assert not upward, f"{folder} imports {upward}"


def test_checkers_import_no_search():
    assert folders_used("checkers") <= {"checkers", "model", "encodings", "core"}


def test_oracles_share_no_code_with_the_package():
    for path in (Path(__file__).parent / "support" / "oracles").glob("*.py"):
        assert "theorytools" not in path.read_text(encoding="utf-8"), path.name


def test_heavy_libraries_load_when_first_needed():
    code = (
        "import sys, theorytools as tt; tt.FunctionClass([[0]]); "
        "print([m for m in ('numba', 'sympy', 'networkx') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
