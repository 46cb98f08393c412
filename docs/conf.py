"""Sphinx settings. From the root of a clone: ``sphinx-build -W -c docs . build/site``.

The source is the whole clone, so that links mean the same in the repository and on the site.
"""

import sys
from pathlib import Path

import theorytools

sys.path.insert(0, str(Path(__file__).parents[1]))

project = "theorytools"
release = theorytools.__version__
html_title = f"{project} {release}"

root_doc = "README"
include_patterns = ["README.md", "casebooks/*.md", "docs/**"]
exclude_patterns = [".*", "build"]

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",  # copies MathJax into the site, so that reading it needs no network
    "tests.support.site",
]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
smartquotes = False  # it would turn the "--" of an option into a dash
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = False
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["site.css"]
