"""
GCN-RW's accuracy against its hidden units
==========================================

The hidden layer is random and never trained, so it takes many units to keep what the features
say. The ridge penalty is chosen for each fit, so more units cost time and not accuracy. Without
the edges, no number of units gets far.
"""

import matplotlib.pyplot as plt
from sklearn.model_selection import StratifiedShuffleSplit, validation_curve

from skgraph import GCNRWClassifier
from skgraph.datasets import make_csbm

X, y = make_csbm(2000, n_features=200, n_classes=5, homophily=0.7, feature_signal=2, random_state=0)
splits = StratifiedShuffleSplit(5, train_size=0.2, random_state=0)
units = [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096]

figure, ax = plt.subplots(layout="constrained")
for n_hops in (2, 0):
    model = GCNRWClassifier(n_hops=n_hops, random_state=0)
    _, scores = validation_curve(model, X, y, param_name="n_hidden", param_range=units, cv=splits)
    ax.errorbar(units, scores.mean(axis=1), scores.std(axis=1), marker="o", label=f"{n_hops=}")
ax.set(xscale="log", xlabel="Hidden units", ylabel="Test accuracy: mean and standard deviation")
ax.legend()
plt.show()
