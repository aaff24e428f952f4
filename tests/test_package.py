"""The package as a whole: its layers, its import, and the places where it must run."""

import ast
import os
import re
import shutil
from pathlib import Path

import joblib
import pytest
from numpy.testing import assert_allclose
from samples import ALLOW_NOISE, CLASSIFIERS, KERNELS, run_python
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import skgraph
from skgraph import KernelFeatures
from skgraph.datasets import make_csbm, make_graphs

PACKAGE = Path(skgraph.__file__).parent
FILES = sorted(PACKAGE.rglob("*.py"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
LAYERS = [
    ["__init__", "__main__"],
    ["cli"],
    ["experiments"],
    ["datasets", "model_selection", "plot"],
    ["kernels", "nodes"],
    ["graph"],
    ["_checks", "_compiled", "_threads"],
    ["_typing", "_version"],
]
DEPTHS = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imports_of(path):
    """The parts of each imported module's name, with the name taken from it."""
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            yield from ((alias.name.split("."), "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.module.split("."), alias.name) for alias in node.names)


@each_file
def test_imports_point_down_and_into_public_scikit_learn(path):
    own = path.relative_to(PACKAGE).with_suffix("").parts
    for (package, *parts), name in imports_of(path):
        parts.append(name)
        if package == "skgraph":
            assert parts[0] == own[0] or DEPTHS[parts[0]] > DEPTHS[own[0]]
            if len(own) == 3 and parts[0] == own[0] and (path.parents[1] / parts[1]).is_dir():
                assert parts[1] in (own[1], "_common"), "one estimator imports another"
        elif package in ("sklearn", "numba"):
            assert not any(part.startswith("_") for part in parts)


@each_file
def test_another_package_is_entered_through_its_init(path):
    for (package, *parts), name in imports_of(path):
        target = PACKAGE.joinpath(*parts)
        if package == "skgraph":
            assert target.parent in path.parents or target.is_dir(), target
            assert target in path.parents or not name.startswith("_") or name == "__version__"


@each_file
def test_no_package_reads_the_private_attributes_of_another(path):
    own = PACKAGE / path.relative_to(PACKAGE).parts[0]
    source = "".join(file.read_text(encoding="utf-8") for file in [path, *own.rglob("*.py")])
    known = {"_replace", "_asdict", *re.findall(r"(?:self\.|    def )(_[a-z]\w*)", source)}
    attributes = {node.attr for node in nodes_of(path) if isinstance(node, ast.Attribute)}
    assert {name for name in attributes if re.match("_[a-z]", name)} <= known


def test_importing_loads_and_compiles_nothing_heavy():
    code = """
import gc, sys, skgraph, skgraph.cli, skgraph.datasets, skgraph.model_selection, skgraph.plot
from numba.extending import is_jitted
loops = list(filter(is_jitted, gc.get_objects()))
heavy = {"torch", "matplotlib", "rdkit"} & set(sys.modules)
print(heavy, len(loops) > 10, any(f.signatures for f in loops))
"""
    assert run_python(code) == "set() True False"


def test_the_compile_cache_lies_outside_the_package(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "skgraph", ignore=shutil.ignore_patterns("__pycache__"))
    code = """
import numba, skgraph
skgraph.GCNRWClassifier(5).fit(skgraph.Graph([[0, 1], [1, 0]]).nodes, [0, 1])
print(repr(numba.config.CACHE_DIR))
"""
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    assert run_python(code, cwd=tmp_path, NUMBA_CACHE_DIR="", **home) == "''"
    assert list((tmp_path / "home").rglob("*.nbi"))
    assert not list((tmp_path / "skgraph").rglob("*.nb?"))


def test_the_loops_run_as_plain_python():
    code = """
import sys
sys.path.append(sys.argv[1])
from test_stored import things_to_store
print(*(value for *_, values in things_to_store()[1] for value in values.ravel()))
"""
    plain, compiled = (
        run_python(code, Path(__file__).parent, NUMBA_DISABLE_JIT=flag).split() for flag in "10"
    )
    assert_allclose(list(map(float, plain)), list(map(float, compiled)), rtol=1e-3, atol=1e-4)


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "skgraph", ignore=shutil.ignore_patterns("__pycache__"))
    # A file in a folder's place stops even the superuser, as permissions would not.
    for init in tmp_path.rglob("__init__.py"):
        (init.parent / "__pycache__").touch()
    blocked = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "skgraph" / "__pycache__")
    )
    code = """
import skgraph, skgraph.datasets
X, y = skgraph.datasets.make_csbm(100, random_state=0)
print(skgraph.__file__, skgraph.GCNRWClassifier(50, random_state=0).fit(X, y).score(X, y) > 0.9)
"""
    printed = run_python(code, cwd=tmp_path, **blocked)
    assert printed == f"{tmp_path / 'skgraph' / '__init__.py'} True"
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_it_runs_after_a_fork():
    code = """
import multiprocessing, numpy as np, skgraph as s
from skgraph.datasets import make_csbm, make_graphs
graphs, (X, y) = make_graphs(300, 20, random_state=0), make_csbm(100, random_state=0)
def work():
    kernels = [kernel(random_state=0, n_jobs=2) for kernel in (s.MCRWKernel, s.GVoysKernel)]
    models = [s.GCNRWClassifier(50, random_state=0), s.GPRGNNClassifier(max_iter=9, random_state=0)]
    return [k.fit_transform(graphs) for k in kernels] + [m.fit(X, y).predict(X) for m in models]
before = work()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(all(map(np.array_equal, before, pool.apply_async(work).get(120))))
"""
    assert run_python(code, PYTHONWARNINGS="error::UserWarning") == "True"


def distributed_work(n_jobs):
    graphs = make_graphs(400, 12, p_er=0.3, random_state=0)
    y = [graph.n_edges > 20 for graph in graphs[:40]]
    sparse, dense = (
        KernelFeatures(KERNELS[name](n_jobs=n_jobs)).fit_transform(graphs)
        for name in ("pooled", "expected")
    )
    svm = Pipeline([("kernel", KERNELS["pooled"]()), ("svc", SVC(kernel="precomputed"))])
    searches = [
        GridSearchCV(svm, {"kernel__decay": [0.2, 0.6]}, cv=2, n_jobs=n_jobs).fit(graphs[:40], y)
    ]
    for make in CLASSIFIERS.values():
        search = GridSearchCV(make(), {"n_hops": [0, 2]}, cv=2, n_jobs=n_jobs)
        searches.append(search.fit(*make_csbm(100, random_state=0)))
    exact = KERNELS["exact"](n_jobs=n_jobs).fit_transform(graphs[:100])
    profile = skgraph.WalkProfileKernel(n_jobs=n_jobs).fit([*graphs] * 3).transform(graphs[:20])
    return [
        sparse.toarray(),
        dense,
        exact,
        profile,
        *(s.cv_results_["mean_test_score"] for s in searches),
    ]


def test_a_dask_cluster_gives_the_serial_results():
    distributed = pytest.importorskip("distributed")
    serial = distributed_work(None)
    # Even without a dashboard, Dask would take a fixed port, which another cluster may hold.
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        results = distributed_work(-1)
        n_tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert all(n_tasks.values())
    for result, expected in zip(results, serial, strict=True):
        assert_allclose(result, expected, rtol=0, atol=0)


@ALLOW_NOISE
def test_read_only_memory_maps(tmp_path):
    """joblib hands large inputs to its worker processes in this form."""
    graphs, (X, y) = (
        make_graphs(4, 20, n_edge_labels=2, random_state=0),
        make_csbm(50, random_state=0),
    )
    kernels = [make().fit(graphs) for make in KERNELS.values()]
    models = [make().fit(X, y) for make in CLASSIFIERS.values()]

    def outputs(graphs, X, kernels, models):
        grams = [gram for k in kernels for gram in (k.transform(graphs), k.fit_transform(graphs))]
        return grams + [labels for m in models for labels in (m.predict(X), m.fit(X, y).predict(X))]

    joblib.dump((graphs, X, kernels, models), tmp_path / "state")
    mapped = outputs(*joblib.load(tmp_path / "state", mmap_mode="r"))
    for result, expected in zip(mapped, outputs(graphs, X, kernels, models), strict=True):
        assert_allclose(result, expected, rtol=0, atol=0)


def test_threads_do_not_multiply_inside_a_search():
    code = """
import joblib, threadpoolctl
from sklearn.model_selection import GridSearchCV
from skgraph import MCRWKernel
from skgraph._threads import count_threads
from skgraph.datasets import make_graphs

def most_threads(kernel, graphs):
    pools = threadpoolctl.threadpool_info()
    return max(count_threads(kernel.n_jobs), *(pool["num_threads"] for pool in pools))

search = GridSearchCV(MCRWKernel(n_jobs=-1), {}, scoring=most_threads, n_jobs=-1, refit=False)
print(search.fit(make_graphs(10, 10)).best_score_)
"""
    assert run_python(code) == "1.0"
