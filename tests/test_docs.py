"""The examples in the docstrings, the manual and the README."""

import doctest
import re
import shlex
import textwrap
import warnings

import matplotlib.pyplot as plt
import pytest
from samples import ROOT, run_python

import skgraph
import skgraph.datasets
import skgraph.model_selection
import skgraph.plot
from skgraph.cli._arguments import build_parser

MODULES = [skgraph, skgraph.datasets, skgraph.model_selection, skgraph.plot]
PUBLIC = {
    f"{module.__name__}.{name}".removeprefix("skgraph."): getattr(module, name)
    for module in MODULES
    for name in module.__all__
}
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.rst"), *ROOT.glob("docs/guide/*.rst")]
}
SCRIPTS = re.findall(r"```python\n(.*?)```", PAGES["README.md"], re.DOTALL) + [
    textwrap.dedent(block)
    for _, page in sorted(PAGES.items())
    for block in re.findall(r"code-block:: python\n((?:\n|   .*\n)+)", page)
]


def run_doctest(text, name):
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        failed, attempted = doctest.DocTestRunner().run(test)
    plt.close("all")
    assert attempted
    assert not failed


@pytest.mark.parametrize("name", PUBLIC)
def test_docstring(name, request):
    if "fetch_" in name:
        request.getfixturevalue("data_home")
    run_doctest(PUBLIC[name].__doc__, name)


def test_the_reference_lists_the_public_names():
    assert set(re.findall(r"^   ([\w.]+)$", PAGES["docs/api.rst"], re.MULTILINE)) == set(PUBLIC)


@pytest.mark.parametrize("name", sorted(name for name in PAGES if ">>>" in PAGES[name]))
def test_page(name):
    run_doctest(PAGES[name], name)


@pytest.mark.parametrize("script", SCRIPTS, ids=range(len(SCRIPTS)))
def test_script(script, tmp_path):
    for optional in ("dask", "torch_geometric"):
        if optional in script:
            pytest.importorskip(optional)
    assert run_python(script, cwd=tmp_path, PYTHONWARNINGS="error::UserWarning")


def test_the_commands_in_the_manual_parse():
    lines = re.findall(r"^ +skgraph (.+)$", "".join(PAGES.values()), re.MULTILINE)
    commands = {build_parser().parse_args(shlex.split(line)).command for line in lines}
    assert commands >= {"demo", "synthetic", "tu", "nodes"}
