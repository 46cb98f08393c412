"""The page is opened in Chromium, where a script of the test's own clicks on it."""

import html
import itertools
import json
import os
import re
import shutil
import subprocess

import pytest

import theorytools as tt
from theorytools.atlas import census
from theorytools.cli import main
from theorytools.discovery.conjecturing import from_census

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="install chromium and put it on the PATH")

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1600,1200 --dump-dom"
)
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const named = (label) => all("g").find((g) => g.getAttribute("aria-label") === label);
const shown = () => document.getElementById("details").innerText;
function click(label) {
  const element = named(label), line = element.querySelector(".line");
  element.scrollIntoView({block: "center", inline: "center"});
  const box = element.getBoundingClientRect();
  const at = line
    ? line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM())
    : {x: box.x + box.width / 2, y: box.y + box.height / 2};
  document.elementFromPoint(at.x, at.y).dispatchEvent(new MouseEvent("click", {bubbles: true}));
  return shown();
}
"""


def in_browser(text, expression, folder):
    """The value of a JavaScript expression on the page."""
    script = f"{{{HELPERS} document.body.dataset.answer = JSON.stringify({expression});}}"
    path = folder / "opened.html"
    path.write_text(text.replace("</body>", f"<script>{script}</script></body>"), "utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [BROWSER, *FLAGS.split(), *as_root, f"--user-data-dir={folder / 'profile'}"]
    dom = subprocess.run([*command, path.as_uri()], capture_output=True, timeout=120, check=True)
    return json.loads(html.unescape(re.search(r'data-answer="(.*?)"', dom.stdout.decode())[1]))


def test_edges_and_missing_edges_open_their_evidence_and_names_stay_text(tmp_path):
    names = [
        "</script><b>vc</b>",
        "<img src=x onerror=\"document.title='run'\">",
        "&amp; <!-- DATA \\u003c $x$ ψ",
    ]
    page = from_census(dict(zip(names, ["vc", "ldim", "nctd"]))).page("<i>mine</i>")
    vc, ldim, nctd = map(json.dumps, names)
    asked = f"""[
        click({vc} + " ≤ " + {ldim}), click({nctd} + " ≤ " + {vc}),
        (click({ldim}), click({nctd})), all("b, i, img").length, document.title,
        all("#first option").map((option) => option.textContent)]"""
    answer = in_browser(page, asked.replace("</", "<\\/").replace("<!", "<\\!"), tmp_path)
    theorem, conjecture, missing, markup, title, options = answer
    assert f"{names[0]} ≤ {names[1]}: theorem" in theorem and "Littlestone" in theorem
    assert ": conjecture" in conjecture and "classes of the census" in conjecture
    assert f"{names[1]} ≤ {names[2]}: refuted" in missing
    rows = re.search(r"^[01]+(\n[01]+)+$", missing, re.M)[0].split()
    assert tt.evaluate("ldim > nctd", tt.FunctionClass(rows))
    assert (markup, title, set(options)) == (0, "<i>mine</i>", {"", *names})


def test_the_atlas(tmp_path, monkeypatch):
    # The values on the one class with thousands of functions take most of the time to recompute.
    stored, sizes = census.stored, census.stored("size")
    monkeypatch.setattr(
        census,
        "stored",
        lambda name: [x if n < 1000 else None for x, n in zip(stored(name), sizes)],
    )
    assert main(["atlas", "--page", str(tmp_path / "atlas.html")]) == 0
    page = (tmp_path / "atlas.html").read_text("utf-8")
    assert not re.search(r"\b(src|href)=|url\(", page)
    asked = """[
        (click("teaching_dimension"), click("littlestone_dimension")),
        all(".node").map((node) => [node.getAttribute("aria-label"), node.getBBox()])
            .map(([name, {x, y, width, height}]) => [name, x, y, x + width, y + height]),
        all(".edge").map((edge) => edge.getAttribute("aria-label").split(" ≤ "))]"""
    text, nodes, edges = in_browser(page, asked, tmp_path)
    assert text.count(": refuted") == 2 and "Goldman and Kearns" in text
    boxes = {name: box for name, *box in nodes}
    assert boxes.keys() == tt.atlas.parameters.keys()
    for a, b in itertools.combinations(boxes.values(), 2):
        assert max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) > -0.5
    assert edges and all(boxes[large][3] < boxes[small][1] for small, large in edges)
