"""
Nested cross-validation of both kernels
=======================================

Three models of random graphs, all with 30 nodes and 60 edges, so that size tells nothing.
Inner folds choose the decay and C, and outer folds score that choice.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from skgraph import Graph, GVoysKernel, MCRWKernel

generators = {
    "random": lambda seed: nx.gnm_random_graph(30, 60, seed=seed),
    "scale-free": lambda seed: nx.barabasi_albert_graph(30, 2, seed, nx.complete_graph(5)),
    "small-world": lambda seed: nx.watts_strogatz_graph(30, 4, 0.8, seed=seed),
}
y = np.repeat(list(generators), 40)
graphs = [generators[name](seed) for seed, name in enumerate(y)]

# %%
# The kernels take networkx graphs too, but converting once saves doing it in every fold.
graphs = [Graph.from_networkx(g) for g in graphs]

folds = StratifiedKFold(5, shuffle=True, random_state=0)
scores = {"Majority class": cross_val_score(DummyClassifier(), graphs, y, cv=folds)}
for kernel in (MCRWKernel(random_state=0), GVoysKernel(random_state=0)):
    model = Pipeline([("kernel", kernel), ("svc", SVC(kernel="precomputed"))])
    search = GridSearchCV(model, {"kernel__decay": [0.3, 0.7], "svc__C": [1, 10, 100]}, cv=3)
    scores[type(kernel).__name__] = cross_val_score(search, graphs, y, cv=folds)

figure, ax = plt.subplots(figsize=(6, 3), layout="constrained")
for name, accuracies in scores.items():
    ax.bar_label(
        ax.barh(name, accuracies.mean(), color="C0", alpha=0.4), fmt="%.2f", label_type="center"
    )
    ax.plot(accuracies, [name] * len(accuracies), "k.", alpha=0.6)
ax.set(xlabel="Accuracy: the mean, and each outer fold", xlim=(0, 1.02))
plt.show()
