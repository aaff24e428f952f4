import sys

import matplotlib.pyplot as plt
import pytest
from numpy.testing import assert_array_equal
from samples import CLASSIFIERS
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from skgraph.datasets import make_csbm
from skgraph.plot import GammaDisplay, LossCurveDisplay

X, Y = make_csbm(100, random_state=0)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_displays_draw_the_network_inside_a_search():
    pipeline = make_pipeline(CLASSIFIERS["gpr_gnn"]())
    search = GridSearchCV(pipeline, {"gprgnnclassifier__n_hops": [3]}, cv=2).fit(X, Y)
    network, ax = search.best_estimator_[-1], plt.subplots()[1]
    display = GammaDisplay.from_estimator(search, ax=ax)
    assert display.ax_ is ax
    assert_array_equal([bar.get_height() for bar in display.bars_], network.gamma_)
    curves = [list(line.get_ydata()) for line in LossCurveDisplay.from_estimator(search).lines_]
    assert curves == [network.loss_curve_, network.validation_loss_curve_]


def test_no_validation_curve():
    assert len(LossCurveDisplay([3, 2, 1]).plot().lines_) == 1


@pytest.mark.parametrize("display", [GammaDisplay, LossCurveDisplay])
def test_what_cannot_be_drawn(display, monkeypatch):
    with pytest.raises(NotFittedError):
        display.from_estimator(CLASSIFIERS["gpr_gnn"]())
    with pytest.raises(TypeError, match="Expected a GPRGNNClassifier"):
        display.from_estimator(CLASSIFIERS["gcn_rw"]().fit(X, Y))
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        display([1, 2]).plot()
