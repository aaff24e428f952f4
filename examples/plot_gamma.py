r"""
What GPR-GNN learns of a graph
==============================

Two graphs differ only in their edges. Where neighbours share a class, most of the weight
:math:`\gamma_k` has one sign, and the model smooths. Where neighbours differ, a walk changes
class at each hop, and the signs alternate.
"""

import matplotlib.pyplot as plt
from sklearn.model_selection import train_test_split

from skgraph import GPRGNNClassifier
from skgraph.datasets import make_csbm
from skgraph.plot import GammaDisplay, LossCurveDisplay

figure, axes = plt.subplots(2, 2, figsize=(8, 5.5), layout="constrained")
for (top, bottom), name, homophily in zip(
    axes.T, ["Homophilic", "Heterophilic"], [0.85, 0.15], strict=True
):
    X, y = make_csbm(2000, homophily=homophily, mean_degree=5, random_state=0)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    model = GPRGNNClassifier(random_state=0).fit(X_train, y_train)
    GammaDisplay.from_estimator(model, ax=top)
    LossCurveDisplay.from_estimator(model, ax=bottom)
    top.set_title(f"{name}: accuracy {model.score(X_test, y_test):.0%}")
plt.show()
