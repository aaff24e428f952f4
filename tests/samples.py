"""Graphs, estimators and files that several tests use."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from oracles import ramp

from skgraph import GCNRWClassifier, GPRGNNClassifier, GVoysKernel, MCRWKernel, RandomWalkKernel

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parents[1]

# For the tests that sample little on purpose.
ALLOW_NOISE = pytest.mark.filterwarnings("ignore:The Gram matrix's sampling noise")
UNLABELLED = {"node_label": None, "edge_label": None, "degree_label": False}
SAMPLED = {
    "pooled": partial(MCRWKernel, random_state=0),
    "shared": partial(MCRWKernel, sampling="shared", random_state=0),
    "expected": partial(GVoysKernel, random_state=0),
    "sampled": partial(GVoysKernel, walks="sampled", random_state=0),
}
KERNELS = SAMPLED | {"exact": partial(RandomWalkKernel, random_state=0)}
CLASSIFIERS = {
    "gcn_rw": partial(GCNRWClassifier, n_hidden=200, random_state=0),
    "gpr_gnn": partial(GPRGNNClassifier, n_hidden=16, max_iter=80, random_state=0),
}
# Two triangles, one of them with a tail, and a lone node.
TOY_FILES = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1\n4, 5\n5, 4\n5, 6\n6, 5\n4, 6\n6, 4\n6, 7\n7, 6\n",
    "edge_labels": "0\n0\n1\n1\n0\n0\n2\n2\n0\n0\n0\n0\n1\n1\n",
    "graph_indicator": "1\n1\n1\n2\n2\n2\n2\n3\n",
    "graph_labels": "1\n-1\n1\n",
    "node_labels": "0\n1\n0\n0\n0\n2\n1\n0\n",
    "node_attributes": "".join(f"{node}.5, -{node}\n" for node in range(8)),
}


def ramp_boundary(graph):
    return ramp(graph.n_nodes)


def random_graph(seed, directed=False, multi=False):
    """Weighted and labelled, with self-loops, a missing label and an isolated node."""
    rng = np.random.default_rng(seed)
    g = [[nx.Graph, nx.MultiGraph], [nx.DiGraph, nx.MultiDiGraph]][directed][multi]()
    n_nodes = int(rng.integers(4, 8))
    g.add_nodes_from((node, {"label": "CCN"[rng.integers(3)]}) for node in range(n_nodes))
    del g.nodes[1]["label"]
    for x, y in [(0, 0), *rng.integers(n_nodes - 1, size=(2 * n_nodes, 2)).tolist()]:
        g.add_edge(x, y, weight=float(rng.uniform(0.5, 2)), label=int(rng.random() < 0.3))
    return g


def random_graphs(count, **options):
    return [random_graph(seed, **options) for seed in range(count)]


def reference_cases():
    """Four graphs, and their raw Grams under `ramp_boundary`, computed by other programs."""
    stored = json.loads((DATA / "kernel_values.json").read_text())
    graphs = [nx.Graph() for _ in stored["graphs"]]
    for g, description in zip(graphs, stored["graphs"], strict=True):
        g.add_nodes_from(enumerate({"label": label} for label in description["node_labels"]))
        for x, y, weight, label in description["edges"]:
            g.add_edge(x, y, weight=weight, label=label)
    return graphs, stored["cases"]


def relative_error(estimate, exact):
    return np.linalg.norm(estimate - exact) / np.linalg.norm(exact)


def write_tu(folder, name="TOY", **changes):
    """Write TOY_FILES with some parts replaced; None leaves a part out."""
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in (TOY_FILES | changes).items():
        if text is not None:
            data = text if isinstance(text, bytes) else text.encode()
            (folder / f"{name}_{part}.txt").write_bytes(data)
    return folder


def run_python(code, *arguments, cwd=None, **environment):
    """What `code` prints in a new process."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | environment, cwd=cwd, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
