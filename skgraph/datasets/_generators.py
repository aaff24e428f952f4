"""Generated graphs."""

from numbers import Integral
from typing import Any

import numpy as np

from skgraph._checks import check_choice, check_count, check_number, draw_seed
from skgraph._typing import Array, Seed
from skgraph.graph import Graph, NodeSet, build_arcs, encode_rows, graph_array

GRAPH_TYPES = ("er", "ba", "ws", "sbm")


def make_csbm(
    n_nodes: int = 1000,
    *,
    n_features: int = 16,
    n_classes: int = 2,
    mean_degree: float = 10,
    homophily: float = 0.9,
    feature_signal: float = 1.0,
    random_state: Seed = None,
) -> tuple[NodeSet, Array]:
    r"""Generate a contextual stochastic block model, in time about linear in its size.

    Classes have equal sizes and are shuffled. A node of class :math:`c` has the features
    :math:`x \sim N(\mu_c, I)`. Repeated edges and self-loops are left out.

    Parameters
    ----------
    n_nodes : int, default=1000
        The number of nodes.
    n_features : int, default=16
        The number of features, which are float32.
    n_classes : int, default=2
        The number of classes.
    mean_degree : float, default=10
        The number of edge ends drawn for each node.
    homophily : float, default=0.9
        The chance that an edge stays within a class. Near 0 the graph is heterophilic, and
        at ``1 / n_classes`` its edges say nothing.
    feature_signal : float, default=1.0
        The root-mean-square distance between two class means :math:`\mu_c`.
    random_state : int, RandomState or None, default=None
        The seed.

    Returns
    -------
    nodes : NodeSet of shape (n_nodes, n_features)
        All nodes of the graph.
    y : ndarray of shape (n_nodes,)
        Their classes.

    Examples
    --------
    >>> from skgraph.datasets import make_csbm
    >>> nodes, y = make_csbm(200, homophily=0.1, random_state=0)
    >>> nodes.shape, y.shape
    ((200, 16), (200,))
    """
    check_count(n_classes, "n_classes", 2)
    check_count(n_nodes, "n_nodes", n_classes)
    check_count(n_features, "n_features")
    check_number(mean_degree, "mean_degree", 0, n_nodes)
    check_number(homophily, "homophily", 0, 1)
    check_number(feature_signal, "feature_signal", 0)
    rng = np.random.default_rng(draw_seed(random_state))
    y = rng.permutation(n_nodes) % n_classes
    members, sizes = y.argsort(kind="stable"), np.bincount(y)

    n_edges = round(n_nodes * mean_degree / 2)
    sources = rng.integers(n_nodes, size=n_edges)
    shift = rng.integers(1, n_classes, n_edges) * (rng.random(n_edges) >= homophily)
    classes = (y[sources] + shift) % n_classes
    targets = members[(sizes.cumsum() - sizes)[classes] + rng.integers(sizes[classes])]
    sources, targets = sources[sources != targets], targets[sources != targets]
    arcs = build_arcs(n_nodes, sources, targets, mirror=True, add_repeats=False)

    means = rng.standard_normal((n_classes, n_features), dtype=np.float32)
    means -= means.mean(axis=0)
    means *= feature_signal / np.sqrt(2 * (means**2).sum() / (n_classes - 1))
    features = rng.standard_normal((n_nodes, n_features), dtype=np.float32)
    features += means[y]
    return Graph(arcs, node_features=features).nodes, y


def make_graphs(
    n_graphs: int = 10,
    n_nodes: int = 128,
    *,
    graph_type: str = "er",
    p_er: float | None = None,
    ba_m: int | None = None,
    ws_k: int | None = None,
    n_edge_labels: int = 0,
    random_state: Seed = None,
) -> Array:
    """Generate undirected random graphs of one size, with networkx's generators.

    Parameters
    ----------
    n_graphs : int, default=10
        The number of graphs.
    n_nodes : int, default=128
        The nodes in each, at least 2.
    graph_type : {"er", "ba", "ws", "sbm"}, default="er"
        Erdős–Rényi, Barabási–Albert, Watts–Strogatz with rewiring chance 0.1, or two blocks
        with edge chances 0.15 within and 0.02 between. Each ignores the others' parameters.
    p_er : float, default=None
        The chance of an edge; by default ``min(1, 2 / n_nodes)``.
    ba_m : int, default=None
        The edges of each new node; by default ``max(1, n_nodes // 20)``.
    ws_k : int, default=None
        The ring's even degree; by default ``2 * max(1, n_nodes // 20)``.
    n_edge_labels : int, default=0
        If positive, each edge gets one of this many labels, uniformly.
    random_state : int, RandomState or None, default=None
        With an int, graph i has the seed ``random_state + i``.

    Returns
    -------
    ndarray of Graph, shape (n_graphs,)

    Examples
    --------
    >>> from skgraph.datasets import make_graphs
    >>> make_graphs(3, 20, graph_type="ba", ba_m=2, n_edge_labels=3, random_state=0)[0]
    Graph(20 nodes, 36 edges, undirected, edge labels)
    """
    check_count(n_graphs, "n_graphs")
    check_count(n_nodes, "n_nodes", 2)
    check_count(n_edge_labels, "n_edge_labels", 0)
    check_choice(graph_type, "graph_type", GRAPH_TYPES)
    first = int(random_state) if isinstance(random_state, Integral) else draw_seed(random_state)
    check_count(first, "random_state", 0)
    graphs = []
    for seed in range(first, first + n_graphs):
        g = _random_graph(graph_type, n_nodes, p_er, ba_m, ws_k, seed)
        sources, targets = np.array(g.edges, dtype=np.int64).reshape(-1, 2).T
        labels = None
        if n_edge_labels:
            draws = np.random.default_rng(seed).integers(n_edge_labels, size=(len(sources), 1))
            labels = encode_rows(draws)
        graphs.append(Graph(build_arcs(n_nodes, sources, targets, None, labels, mirror=True)))
    return graph_array(graphs)


def _random_graph(
    graph_type: str, n: int, p_er: float | None, ba_m: int | None, ws_k: int | None, seed: int
) -> Any:
    import networkx as nx  # Slow to import, and no other data set needs it.

    if graph_type == "er":
        p_er = min(1, 2 / n) if p_er is None else p_er
        check_number(p_er, "p_er", 0, 1)
        return nx.fast_gnp_random_graph(n, p_er, seed=seed)
    if graph_type == "ba":
        ba_m = max(1, n // 20) if ba_m is None else ba_m
        check_number(ba_m, "ba_m", 1, n - 1)
        return nx.barabasi_albert_graph(n, ba_m, seed=seed)
    if graph_type == "ws":
        ws_k = 2 * max(1, n // 20) if ws_k is None else ws_k
        if ws_k % 2 or not 0 <= ws_k <= n:
            raise ValueError(f"ws_k must be even and between 0 and n_nodes={n}; got {ws_k}.")
        return nx.watts_strogatz_graph(n, ws_k, 0.1, seed=seed)
    return nx.stochastic_block_model([n // 2, n - n // 2], [[0.15, 0.02], [0.02, 0.15]], seed=seed)
