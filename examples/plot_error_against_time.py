"""
Error against time
==================

Equal budgets do not mean equal work, so compare estimators by the error that they reach in a
given time. Each line is one estimator at budgets from 100 to 6,400, against the exact kernel.
Dashed lines are the published estimators, and solid ones the defaults.
"""

import time
import warnings

import matplotlib.pyplot as plt
import numpy as np

from skgraph import GVoysKernel, MCRWKernel, RandomWalkKernel
from skgraph.datasets import make_graphs

warnings.filterwarnings("ignore", "The Gram matrix's sampling noise")  # This measures it.
graphs = make_graphs(30, 30, graph_type="ba", ba_m=2, n_edge_labels=3, random_state=0)
settings = {"degree_label": False, "decay": 0.7, "normalize": False}
exact = RandomWalkKernel(**settings).fit_transform(graphs)


def measure(kernel, seed):
    start = time.perf_counter()
    gram = kernel.set_params(random_state=seed).fit_transform(graphs)
    milliseconds = 1000 * (time.perf_counter() - start)
    return milliseconds, np.linalg.norm(gram - exact) / np.linalg.norm(exact)


estimators = {
    "MCRWKernel, pooled": ("C0o-", lambda n: MCRWKernel(n, **settings)),
    "MCRWKernel, shared": ("C0o--", lambda n: MCRWKernel(n, sampling="shared", **settings)),
    "GVoysKernel, expected": ("C1s-", lambda n: GVoysKernel(n, **settings)),
    "GVoysKernel, sampled": ("C1s--", lambda n: GVoysKernel(n, walks="sampled", **settings)),
}
figure, ax = plt.subplots(layout="constrained")
for name, (style, make) in estimators.items():
    # The median also leaves out the first call, which may compile.
    runs = [[measure(make(n), seed) for seed in range(7)] for n in (100, 400, 1600, 6400)]
    ax.loglog(*np.median(runs, axis=1).T, style, label=name)
ax.set(xlabel="Milliseconds", ylabel="Relative Frobenius error, median of 7 seeds")
ax.legend(handlelength=4)
plt.show()
