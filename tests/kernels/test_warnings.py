"""A useless Gram says so, once and with its remedy, and an ordinary one says nothing."""

import warnings

import networkx as nx
import numpy as np
import pytest
from samples import ALLOW_NOISE, KERNELS, SAMPLED, UNLABELLED, random_graphs

from skgraph import (
    Graph,
    GVoysKernel,
    KernelFeatures,
    MCRWKernel,
    RandomWalkKernel,
    WalkProfileKernel,
    WalkProfileVectorizer,
)

READERS = [MCRWKernel, GVoysKernel, RandomWalkKernel, WalkProfileKernel, WalkProfileVectorizer]


def messages(work, *arguments):
    with warnings.catch_warnings(record=True, action="always") as caught:
        work(*arguments)
    return [str(warning.message) for warning in caught]


@ALLOW_NOISE
@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("normalize", [True, False])
def test_the_noise_is_near_the_deviation_between_seeds(name, normalize, mutag):
    kernels = [SAMPLED[name](normalize=normalize, random_state=seed) for seed in range(30)]
    grams = np.array([kernel.fit_transform(mutag.graphs[:12]) for kernel in kernels])
    deviation = np.sqrt(grams.var(axis=0, ddof=1)[~np.eye(12, dtype=bool)].mean())
    assert 0.5 < np.mean([kernel.noise_ for kernel in kernels]) / deviation < 2


def test_noise_that_drowns_the_signal():
    weights = np.random.default_rng(1).uniform(0.5, 1, (8, 60, 60))
    graphs = [Graph(w + w.T, node_labels=range(60)) for w in weights]
    kernel = MCRWKernel(random_state=0)
    for work in (kernel.fit, kernel.fit_transform, KernelFeatures(kernel).fit):
        [message] = messages(work, graphs)
        assert "Raise n_walks" in message
        assert "pooled" not in message


def test_too_few_components(mutag):
    with pytest.warns(UserWarning, match="noise.*Raise n_components"):
        GVoysKernel(8, decay=0.9, random_state=0).fit(mutag.graphs)


@pytest.mark.parametrize("kernel", READERS)
def test_ordinary_graphs_are_quiet(kernel, mutag):
    for graphs in (mutag.graphs[:60], mutag.graphs[:3], random_graphs(2), [nx.path_graph(3)]):
        model = kernel(random_state=0)
        assert messages(model.fit_transform, graphs) + messages(model.transform, graphs) == []


@pytest.mark.parametrize("kernel", READERS)
def test_graphs_that_share_no_label(kernel, mutag):
    graphs = mutag.graphs[:20]
    model = kernel(random_state=0).fit(graphs)
    as_text = [Graph(g.adjacency, node_labels=map(str, g.node_labels)) for g in graphs]
    no_bonds = [Graph(g.adjacency, node_labels=g.node_labels) for g in graphs]
    for others, owner in ((as_text, "node"), (no_bonds, "edge")):
        [message] = messages(model.transform, others)
        assert f"20 of 20 graphs share no {owner} label" in message
    assert messages(model.transform, [*graphs, as_text[0]]) == []


def test_graphs_that_share_no_degree():
    kernel = MCRWKernel().fit([nx.cycle_graph(5), nx.path_graph(4)])
    with pytest.warns(UserWarning, match="every entry is 0. Pass degree_label=False"):
        kernel.transform([nx.complete_graph(5)])


@pytest.mark.parametrize("name", ["pooled", "expected", "exact"])
def test_features_that_go_unread(name):
    drawn = [nx.random_geometric_graph(12, 0.4, seed=seed) for seed in range(4)]
    graphs = [Graph.from_networkx(g, node_features="pos") for g in drawn]
    for X in (drawn, graphs):
        [message] = messages(KERNELS[name]().fit, X)
        assert "WalkProfileKernel" in message
        assert messages(KERNELS[name](node_label=None).fit, X) == []
    assert messages(WalkProfileKernel().fit, graphs) == []


def test_no_warning_recommends_what_is_on():
    cycles = [nx.cycle_graph(n) for n in (5, 6, 7)]
    [message] = messages(RandomWalkKernel(wl_iterations=1).fit_transform, cycles)
    assert "label" not in message
    assert "wl_iterations" not in message
    [message] = messages(MCRWKernel(**UNLABELLED).fit_transform, cycles)
    assert "degree_label=True" in message
