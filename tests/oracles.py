"""The mathematics written slowly and obviously, with nothing from skgraph."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
from scipy.linalg import expm
from scipy.spatial.distance import cdist


def _node_labels(g, node_label, wl_iterations, degree_label):
    labels = {node: data.get(node_label) for node, data in g.nodes.items()}
    for _ in range(wl_iterations):
        labels = {x: (labels[x], sorted((labels[y] for y in g[x]), key=repr)) for x in g}
    return {x: (labels[x], len(g[x]) if degree_label else None) for x in g}


def _steps(g, edge_label, weight, transition, absorbing):
    """Every (source, target, label, weight) of the transition matrix."""
    arcs = [
        (x, y, data.get(edge_label), data.get(weight, 1))
        for x, y, data in g.to_directed().edges(data=True)
    ]
    degrees = {node: sum(arc[3] for arc in arcs if arc[0] == node) for node in g}
    if transition == "normalized":
        arcs = [(x, y, label, value / degrees[x]) for x, y, label, value in arcs]
        arcs += [(node, node, None, 1) for node in g if absorbing and not degrees[node]]
    return arcs, np.array(list(degrees.values()), dtype=float)


def _boundary(boundary, degrees):
    if callable(boundary):
        return boundary(len(degrees))
    v = degrees if boundary == "degree" and degrees.any() else np.ones(len(degrees))
    return (v, v) if boundary == "ones" else (v / v.sum(), v / v.sum())


def ramp(n_nodes):
    """A boundary whose two ends differ."""
    v = np.arange(1, n_nodes + 1) / sum(range(n_nodes + 1))
    return v, v[::-1]


def product_graph_kernel(
    g,
    h,
    *,
    kind="geom",
    decay=0.5,
    node_label="label",
    edge_label="label",
    weight="weight",
    wl_iterations=0,
    degree_label=True,
    boundary="uniform",
    transition="normalized",
):
    """The raw kernel of two networkx graphs. A callable boundary takes the number of nodes."""
    absorbing = not (node_label or edge_label or wl_iterations or degree_label)
    first, second = (_node_labels(x, node_label, wl_iterations, degree_label) for x in (g, h))
    steps, degrees = zip(
        *(_steps(x, edge_label, weight, transition, absorbing) for x in (g, h)), strict=True
    )
    pairs = {pair: index for index, pair in enumerate(product(g, h))}
    matching = np.array([first[x] == second[y] for x, y in pairs])
    W = np.zeros((len(pairs), len(pairs)))
    for (x, x_next, a, p), (y, y_next, b, q) in product(*steps):
        if a == b and first[x_next] == second[y_next]:
            W[pairs[x, y], pairs[x_next, y_next]] += p * q
    v, w = map(np.kron, *(_boundary(boundary, each) for each in degrees))
    series = expm(decay * W) if kind == "exp" else np.linalg.inv(np.eye(len(W)) - decay * W)
    return (v * matching) @ series @ w


def product_graph_gram(graphs, **parameters):
    return np.array([[product_graph_kernel(g, h, **parameters) for h in graphs] for g in graphs])


def smoother(adjacency):
    """Â, dense."""
    A = np.maximum(adjacency, adjacency.T) + np.eye(len(adjacency))
    D = np.diag(A.sum(axis=1) ** -0.5)
    return D @ A @ D


def ridge(H, Y, alpha, weights=None):
    weighted = H.T if weights is None else H.T * weights
    return np.linalg.solve(weighted @ H + alpha * np.eye(H.shape[1]), weighted @ Y)


def leave_one_out_error(H, Y, alpha, weights, scored):
    total = 0
    for row in np.flatnonzero(scored):
        rest = np.arange(len(H)) != row
        residual = H[row] @ ridge(H[rest], Y[rest], alpha, weights[rest]) - Y[row]
        total += weights[row] * residual @ residual
    return total


def profile_by_node(g, wl_iterations=3, n_steps=6):
    """For each node of a networkx graph, its counts in the subtree view and in the walk view."""
    arcs, _ = _steps(g, "label", "weight", "normalized", False)
    plain = {x: ("label", data.get("label")) for x, data in g.nodes.items()}
    with_degree = {x: (plain[x], len(g[x])) for x in g}
    subtrees, labels = {x: Counter([plain[x], with_degree[x]]) for x in g}, plain
    for _ in range(wl_iterations):
        # Parallel edges with one label are one edge.
        seen = {x: {(y, label) for source, y, label, _ in arcs if source == x} for x in g}
        labels = {
            x: (labels[x], tuple(sorted(((e, labels[y]) for y, e in seen[x]), key=repr))) for x in g
        }
        for x in g:
            subtrees[x][labels[x]] += 1
    nodes, P = list(g), np.zeros((len(g), len(g)))
    for x, y, _, chance in arcs:
        P[nodes.index(x), nodes.index(y)] += chance
    walks = {x: Counter() for x in g}
    for k, labels in product(range(n_steps + 1), (plain, with_degree)):
        for (i, j), chance in np.ndenumerate(np.linalg.matrix_power(P, k)):
            walks[nodes[i]][k, labels[nodes[i]], labels[nodes[j]]] += chance
    return list(subtrees.values()), list(walks.values()), list(with_degree.values()), P


def cells_by_node(g, x, centres, context_centres, bounds):
    """Each node's counts in the feature view, for its standardised features x."""
    *_, with_degree, P = profile_by_node(g, 0, 0)
    counts = [Counter() for _ in g]
    for partition, (start, stop) in enumerate(pairwise(bounds)):
        own = cdist(x, centres[start:stop]).argmin(axis=1)
        context = cdist(np.c_[x, P @ x], context_centres[start:stop]).argmin(axis=1)
        for node, count in enumerate(counts):
            count.update([(partition, with_degree[node], own[node]), (partition, context[node])])
    return counts


def min_max_gram(counts_by_node):
    totals = [sum(counts, Counter()) for counts in counts_by_node]
    return np.array([[(a & b).total() / (a | b).total() for b in totals] for a in totals])
