"""Sphinx's settings. The build uses no network."""

import skgraph

project = "skgraph"
release = skgraph.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
extensions += ["sphinx_gallery.gen_gallery", "sphinx.ext.mathjax"]
templates_path = ["_templates"]
exclude_patterns = ["_build", "_templates"]
default_role = "literal"

autodoc_typehints = "none"
numpydoc_show_class_members = False
sphinx_gallery_conf = {
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    "download_all_examples": False,
    "within_subsection_order": "FileNameSortKey",
    "nested_sections": False,
}

html_theme = "pydata_sphinx_theme"
html_title = "skgraph"
html_show_copyright = html_show_sourcelink = False
html_sidebars = {"index": [], "install": [], "benchmarks": []}
