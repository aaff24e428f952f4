"""
What the stack learns about a graph
===================================

Three graphs have equally informative features, and differ in their edges. The weights of the views
show what the model made of those. "hops 0" ignores the edges, further hops average a node with its
surroundings, and the layers keep a node apart from its neighbours.
"""

import matplotlib.pyplot as plt

from skgraph import StackedGCNRWClassifier
from skgraph.datasets import make_csbm

homophilies = {"Homophilic": 0.85, "Heterophilic": 0.02, "Edges at random": 1 / 3}
figure, axes = plt.subplots(1, 3, figsize=(10, 3), sharex=True, sharey=True, layout="constrained")
for ax, (title, homophily) in zip(axes, homophilies.items(), strict=True):
    X, y = make_csbm(1500, n_classes=3, homophily=homophily, feature_signal=1.5, random_state=0)
    model = StackedGCNRWClassifier(random_state=0).fit(X[:900], y[:900])
    ax.barh(list(model.view_weights_), model.view_weights_.values())
    ax.set(title=f"{title}: {model.score(X[900:], y[900:]):.0%} correct", xlabel="Weight")
axes[0].invert_yaxis()
plt.show()
