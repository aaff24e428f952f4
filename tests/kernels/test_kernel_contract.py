"""What every kernel promises: it is a function of its two graphs, and it refuses bad input."""

import pickle
import tracemalloc
from copy import deepcopy

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from samples import ALLOW_NOISE, KERNELS, SAMPLED, random_graph, random_graphs, run_python
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags

from skgraph import Graph, GVoysKernel, KernelFeatures, MCRWKernel, RandomWalkKernel
from skgraph.datasets import make_graphs
from skgraph.kernels._common import inner_products

pytestmark = ALLOW_NOISE
GRAPHS = [*random_graphs(12), random_graph(3)]


@pytest.fixture(params=KERNELS)
def kernel(request):
    return KERNELS[request.param]()


@pytest.mark.parametrize("parameters", [{}, {"boundary": "random", "normalize": False}], ids=str)
def test_a_row_does_not_depend_on_its_batch(kernel, parameters):
    gram = kernel.set_params(**parameters).fit_transform(GRAPHS)
    assert_array_equal(gram, gram.T)
    assert_array_equal(clone(kernel).fit(GRAPHS).transform(GRAPHS), gram)
    assert_array_equal(kernel.transform(GRAPHS[::-1]), gram[::-1])
    assert_array_equal(kernel.transform([GRAPHS[4]]), gram[[4]])
    assert_array_equal(gram[3], gram[-1])


@pytest.mark.parametrize("name", ["pooled", "expected", "sampled", "exact"])
def test_an_entry_does_not_depend_on_the_other_fitted_graphs(name):
    whole = KERNELS[name]().fit_transform(GRAPHS)
    assert_allclose(KERNELS[name]().fit(GRAPHS[:2]).transform(GRAPHS), whole[:, :2], atol=1e-14)


def test_two_workers_and_a_progress_bar_change_nothing(kernel, capsys):
    # Enough graphs for several batches.
    graphs = make_graphs(300, 8, p_er=0.4, random_state=0)
    if isinstance(kernel, MCRWKernel):
        kernel.set_params(n_walks=2000)
    gram = kernel.fit_transform(graphs)
    assert_array_equal(kernel.set_params(n_jobs=2).fit_transform(graphs), gram)
    assert not capsys.readouterr().err
    assert_array_equal(kernel.set_params(n_jobs=2, verbose=1).fit_transform(graphs), gram)
    assert type(kernel).__name__ in capsys.readouterr().err


def test_rows_are_the_same_after_pickling_and_in_another_process(tmp_path):
    kernels = [make(boundary="normal").fit(GRAPHS) for make in KERNELS.values()]
    rows = [kernel.transform(GRAPHS[:3]) for kernel in kernels]
    (tmp_path / "state").write_bytes(pickle.dumps((kernels, GRAPHS, rows)))
    code = """
import pickle, sys, numpy as np, sklearn
kernels, graphs, rows = pickle.load(open(sys.argv[1], "rb"))
for kernel, expected in zip(kernels, rows):
    for fitted in (kernel, sklearn.clone(kernel).fit(graphs)):
        print(np.array_equal(fitted.transform(graphs[:3]), expected))
"""
    assert run_python(code, tmp_path / "state", PYTHONHASHSEED="7").split() == ["True"] * 10


@pytest.mark.parametrize("name", SAMPLED)
def test_the_seed_is_drawn_at_fit_from_numpy_s(name):
    np.random.seed(0)  # noqa: NPY002
    kernel = SAMPLED[name](random_state=None)
    gram = kernel.fit_transform(GRAPHS)
    assert_array_equal(kernel.transform(GRAPHS), gram)
    assert not np.array_equal(kernel.fit_transform(GRAPHS), gram)
    np.random.seed(0)  # noqa: NPY002
    assert_array_equal(kernel.fit_transform(GRAPHS), gram)


def test_ids_and_unread_labels_change_no_draw(kernel):
    renamed = [nx.relabel_nodes(g, str) for g in GRAPHS]
    for g in renamed:
        nx.set_node_attributes(g, "other", "label")
    kernel.set_params(node_label=None)
    assert_array_equal(
        kernel.fit_transform(map(Graph.from_networkx, renamed)), kernel.fit_transform(GRAPHS)
    )


@pytest.mark.parametrize("name", ["pooled", "exact"])
def test_unseen_labels_match_nothing_and_count_in_the_norm(name):
    seen, half = (Graph(np.zeros((len(x), len(x))), node_labels=x) for x in (["a"], ["a", "b"]))
    new = Graph([[0]], node_labels=["b"])
    assert_allclose(KERNELS[name]().fit([seen]).transform([half, new]), [[0.5**0.5], [0]])


def test_tiny_and_edgeless_graphs(kernel):
    graphs = [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2)]
    gram = kernel.fit_transform(graphs)
    assert_allclose(gram[:2, :2], 1, atol=0.1)
    assert_allclose(gram[2], [0, 0, 1], atol=0.2)
    assert kernel.fit_transform(graphs[2:]).tolist() == [[1]]


@pytest.mark.parametrize("series", [{"decay": 0.99}, {"kind": "exp", "decay": 100}], ids=str)
def test_dense_graphs_at_a_large_decay(kernel, series):
    graphs = [nx.complete_graph(30), nx.complete_graph(31), nx.gnp_random_graph(30, 0.8, seed=0)]
    gram = kernel.set_params(**series).fit_transform(graphs)
    assert (np.abs(gram) <= 1).all()
    assert_array_equal(gram.diagonal(), 1)


def test_a_second_fit_keeps_nothing_of_the_first(kernel):
    fresh = clone(kernel).fit(GRAPHS[5:])
    kernel.fit(GRAPHS[:3]).fit(GRAPHS[5:])
    assert_array_equal(kernel.transform(GRAPHS[5:]), fresh.transform(GRAPHS[5:]))
    with pytest.raises(ValueError, match="no graphs"):
        kernel.fit([])
    with pytest.raises(NotFittedError):
        kernel.transform(GRAPHS)


def test_nothing_given_is_modified(kernel):
    before = deepcopy(GRAPHS)
    kernel.pair(*GRAPHS[:2])
    assert not [name for name in vars(kernel) if name.endswith("_")]
    kernel.fit_transform(GRAPHS)
    assert all(map(nx.utils.graphs_equal, GRAPHS, before))
    assert not get_tags(kernel).input_tags.pairwise


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("normalize", [True, False])
def test_features_reproduce_the_kernel(name, normalize):
    kernel = SAMPLED[name](normalize=normalize, degree_label=False)
    features = KernelFeatures(kernel)
    fitted, new = features.fit_transform(GRAPHS[:9]), features.transform(GRAPHS)
    assert sp.issparse(fitted) == isinstance(kernel, MCRWKernel)
    assert abs(new[:9] - fitted).max() == 0
    assert len(features.get_feature_names_out()) == new.shape[1]
    products = sp.csr_array(new @ fitted.T).toarray()
    assert_allclose(products, kernel.fit(GRAPHS[:9]).transform(GRAPHS), atol=1e-13)


def test_features_need_a_sampled_kernel_and_a_fit():
    with pytest.raises(TypeError, match="MCRWKernel or a GVoysKernel"):
        KernelFeatures(RandomWalkKernel()).fit(GRAPHS)
    with pytest.raises(NotFittedError):
        KernelFeatures(MCRWKernel()).transform(GRAPHS)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_inner_products_equal_a_matrix_product(container):
    rng = np.random.default_rng(0)
    rows, fitted = (
        rng.random((n, 50)) * (rng.random((n, 50)) < rng.random(50) ** 3) for n in (301, 37)
    )
    assert_allclose(inner_products(container(rows), container(fitted), 2), rows @ fitted.T)


@pytest.mark.parametrize(
    "parameters",
    [
        {"kind": "linear"},
        {"decay": 1},
        {"decay": -0.1},
        {"decay": np.nan},
        {"decay": "0.5"},
        {"decay": 1000, "kind": "exp"},
        {"wl_iterations": -1},
        {"wl_iterations": 1.5},
        {"degree_label": "no"},
        {"node_label": True},
        {"boundary": "none"},
        {"n_jobs": 0},
    ],
    ids=str,
)
def test_a_shared_parameter_out_of_range_is_named(kernel, parameters):
    with pytest.raises((ValueError, TypeError), match=next(iter(parameters))):
        kernel.set_params(**parameters).fit(GRAPHS)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (MCRWKernel(0), "n_walks"),
        (MCRWKernel(diagonal="both"), "diagonal"),
        (MCRWKernel(label_proposal="random"), "label_proposal applies only"),
        (MCRWKernel(n_label_samples=2), "n_label_samples applies only"),
        (MCRWKernel(n_walk_reps=2), "n_walk_reps applies only"),
        (MCRWKernel(decay=1 - 1e-12), "expected length.*Lower decay"),
        (GVoysKernel(decay=0.9999), "expected length.*Lower decay"),
        (GVoysKernel(p_halt=1e-9), "expected length.*Raise p_halt"),
        (GVoysKernel(p_halt=1), "p_halt"),
        (GVoysKernel(block_size=0), "block_size"),
        (GVoysKernel(anchor_fraction=0.5), "requires walks='sampled'"),
        (RandomWalkKernel(solver="lu"), "solver"),
        (RandomWalkKernel(tol=0), "tol"),
    ],
    ids=str,
)
def test_an_own_parameter_out_of_range_is_named(kernel, message):
    with pytest.raises(ValueError, match=message):
        kernel.fit(GRAPHS)


@pytest.mark.parametrize(
    ("v", "message"),
    [
        (lambda n: np.ones(n + 1), "boundary must return"),
        (lambda n: -np.ones(n), "boundary must return"),
        (lambda n: np.full(n, np.nan), "boundary must return"),
        (np.zeros, r"K\(G, G\) = 0"),
        (lambda n: np.full(n, 1e200), "overflows"),
    ],
)
def test_a_bad_boundary_names_its_graph(kernel, v, message):
    def boundary(graph):
        return [(v if graph.n_nodes == 3 else np.ones)(graph.n_nodes)] * 2

    with pytest.raises(ValueError, match=f"Graph 1.*{message}"):
        kernel.set_params(boundary=boundary).fit([nx.path_graph(2), nx.path_graph(3)])


def test_a_graph_without_nodes_is_refused(kernel):
    with pytest.raises(ValueError, match="Graph 1 has no nodes"):
        kernel.fit([nx.path_graph(2), nx.Graph()])


@pytest.mark.parametrize(
    ("kernel", "n_fitted"), [(RandomWalkKernel(), 3), (MCRWKernel(5), 2000)], ids=str
)
def test_memory_follows_the_size_of_the_gram(kernel, n_fitted):
    graphs = [Graph.from_networkx(g) for g in (nx.path_graph(3), nx.star_graph(3))] * 1000
    kernel.fit(graphs[:n_fitted]).transform(graphs[:9])
    tracemalloc.start()
    gram = kernel.transform(graphs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * gram.nbytes + 10e6
