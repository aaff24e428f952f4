"""
Linear models and clustering on kernel features
===============================================

A Gram matrix grows with the square of the number of graphs. ``KernelFeatures`` gives each graph
a vector instead, which any estimator can take.
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from skgraph import GVoysKernel, KernelFeatures, MCRWKernel

generators = {
    "random": lambda seed: nx.gnm_random_graph(80, 160, seed=seed),
    "scale-free": lambda seed: nx.barabasi_albert_graph(80, 2, seed, nx.complete_graph(5)),
    "small-world": lambda seed: nx.watts_strogatz_graph(80, 4, 0.5, seed=seed),
}
y = np.repeat(list(generators), 300)
graphs = [generators[name](seed) for seed, name in enumerate(y)]
train, test, y_train, y_test = train_test_split(graphs, y, random_state=0)

# %%
# ``MCRWKernel`` gives sparse features, with a column for each word that a walk read.
model = make_pipeline(KernelFeatures(MCRWKernel(random_state=0)), LinearSVC()).fit(train, y_train)
print(f"Accuracy {model.score(test, y_test):.0%}, from {model[0].n_components_:,} columns")

# %%
# ``GVoysKernel`` gives a fixed number of dense ones. k-means never sees the classes.
features = KernelFeatures(GVoysKernel(random_state=0)).fit_transform(graphs)
clusters = KMeans(3, n_init=10, random_state=0).fit_predict(features)

points = PCA(2, random_state=0).fit_transform(features)
titles = ["Generator", f"k-means, adjusted Rand index {adjusted_rand_score(y, clusters):.2f}"]
figure, axes = plt.subplots(1, 2, figsize=(9, 4), sharey=True, layout="constrained")
axes[0].set_ylabel("Second principal component")
axes[1].set_prop_cycle(color=["tab:red", "tab:purple", "tab:cyan"])
for ax, title, groups in zip(axes, titles, [y, clusters], strict=True):
    for group in np.unique(groups):
        ax.scatter(*points[groups == group].T, s=8, label=group)
    ax.set(title=title, xlabel="First principal component")
    ax.legend(markerscale=2)
plt.show()
