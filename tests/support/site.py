"""The Sphinx extension of the manual: a page for each public name, and the site's contents.

The contents are read from the README's table of pages, so a page is listed in one place only.
"""

import inspect
import re
import shutil
from pathlib import Path
from textwrap import indent

import theorytools as tt
from tests.support.reference import DOCS, definition, signature
from theorytools.discovery.web_page import atlas_page

FOLDER = DOCS / "api"


def public(module):
    """A module's ``__all__``, or else the functions and classes that it defines."""
    own = [n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    names = getattr(module, "__all__", [name for name in own if not name.startswith("_")])
    return {name: getattr(module, name) for name in sorted(names, key=str.lower)}


def heading(title):
    return f"{title}\n{'=' * len(title)}\n\n"


def toctree(names):
    return ".. toctree::\n   :maxdepth: 1\n\n" + "".join(f"   {name}\n" for name in names)


def quantity_page(name, q):
    text = f".. py:function:: theorytools.{signature(q)}\n\n{indent(inspect.getdoc(q), '   ')}\n\n"
    text += f"In a claim it is ``{q.claim}``. It has the :doc:`forms of call <../objects>`"
    text += " of every quantity.\n"
    if found := definition(q):
        text += f'Its formula is in :doc:`../{found.page.stem}`, under "{found.title}".\n'
    return text


def pages(module=tt, path=""):
    """Each page as (file name, text), for the names of a module and of the modules among them."""
    for name, value in public(module).items():
        dotted = path + name
        ours = getattr(value, "__module__", "").startswith("theorytools")
        if inspect.ismodule(value):
            body = f"{inspect.getdoc(value)}\n\n"
            body += toctree(file_name(f"{dotted}.{n}", v) for n, v in public(value).items())
            yield from pages(value, f"{dotted}.")
        elif module is tt and isinstance(value, tt.Quantity):
            body = quantity_page(name, value)
        elif inspect.isclass(value) and ours:
            body = f".. autoclass:: theorytools::{dotted}\n   :members:\n   :undoc-members:\n"
        elif inspect.isroutine(value):
            body = f".. autofunction:: theorytools::{dotted}\n"
        else:
            about = inspect.getdoc(value) if ours else f"See :doc:`{path[:-1] or 'index'}`."
            body = f".. py:data:: theorytools.{dotted}\n\n{indent(about or '', '   ')}\n"
        yield file_name(dotted, value), heading(f"tt.{dotted}") + body


def file_name(dotted, value):
    """``Quantity`` and ``quantity`` need different files where names ignore case."""
    return f"{dotted}-class" if inspect.isclass(value) else dotted


def write_pages(app):
    texts = dict(pages())
    top = toctree(file_name(name, value) for name, value in public(tt).items())
    texts["index"] = heading("Every function") + top
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for name, text in texts.items():
        (FOLDER / f"{name}.rst").write_text(text, encoding="utf-8")


def contents(readme):
    """The pages of each section. A row of the table without a section continues the last."""
    sections = {}
    for section, cells in re.findall(r"^\|([^|]*)\|(.*)", readme.split("## Manual")[1], re.M):
        if listed := re.findall(r"\]\(([\w/-]+)\.md\)", cells):
            if section.strip():
                current = sections[section.strip(" *")] = []
            current += listed
    return sections


def add_contents(app, name, source):
    if name == app.config.root_doc:
        for section, listed in contents(source[0]).items():
            listed += ["docs/api/index"] * ("docs/reference" in listed)
            lines = ["```{toctree}", ":hidden:", f":caption: {section}", *listed, "```"]
            source[0] += "\n" + "\n".join(lines) + "\n"


def link_to_the_diagram(app, name, source):
    """The diagram is made by the build, so only the site can link to it."""
    if name == "docs/atlas":
        link = '<p><a href="../atlas.html">Open the diagram of all the parameters.</a></p>'
        source[0] = source[0].replace("\n## ", f"\n{link}\n\n## ", 1)


def add_front_page_and_diagram(app, error):
    if error is None and app.builder.name == "html":
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))
        Path(app.outdir, "atlas.html").write_text(atlas_page(), encoding="utf-8")


def setup(app):
    app.connect("builder-inited", write_pages)
    app.connect("source-read", add_contents)
    app.connect("source-read", link_to_the_diagram)
    app.connect("build-finished", add_front_page_and_diagram)
    return {"parallel_read_safe": True}
