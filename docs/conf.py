"""Sphinx's settings. The build uses no network."""

import warnings
from typing import Any

import skgraph

project = "skgraph"
release = skgraph.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
extensions += ["sphinx_gallery.gen_gallery", "sphinx.ext.mathjax"]
templates_path = ["_templates"]
exclude_patterns = ["_build", "_templates"]
default_role = "literal"
smartquotes = False  # Most quotes here are Python strings.

autodoc_typehints = "none"
numpydoc_show_class_members = False


def _fail_on_warnings(*_: Any) -> None:
    warnings.simplefilter("error", UserWarning)
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")


sphinx_gallery_conf = {
    "reset_modules": ("matplotlib", _fail_on_warnings),
    "examples_dirs": "../examples",
    "gallery_dirs": "gallery",
    "download_all_examples": False,
    "within_subsection_order": "FileNameSortKey",
    "nested_sections": False,
}
suppress_warnings = ["config.cache"]  # Sphinx cannot pickle the function above, and need not.

html_theme = "pydata_sphinx_theme"
html_title = "skgraph"
html_static_path, html_css_files = ["_static"], ["wide.css"]
html_theme_options = {"secondary_sidebar_items": []}
html_show_copyright = html_show_sourcelink = False
html_sidebars = {"index": [], "install": [], "benchmarks": ["page-toc"]}


def _skip_inherited(app: Any, what: str, name: str, member: Any, *_: Any) -> bool | None:
    """scikit-learn's own docstrings link to pages that only its manual has."""
    return (getattr(member, "__module__", None) or "").startswith("sklearn") or None


def setup(app: Any) -> None:
    app.connect("autodoc-skip-member", _skip_inherited)
