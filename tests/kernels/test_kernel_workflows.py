import numpy as np
import pytest
from samples import KERNELS
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR, LinearSVC

from skgraph import KernelFeatures
from skgraph.datasets import make_graphs

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def two_families():
    families = [
        make_graphs(15, 30, graph_type=t, ba_m=2, ws_k=4, random_state=0) for t in ("ba", "ws")
    ]
    return np.concatenate(families), np.repeat([0, 1], 15)


@pytest.mark.parametrize("name", ["pooled", "expected"])
def test_nested_cross_validation_on_mutag_from_networkx(mutag, name):
    model = make_pipeline(KERNELS[name](), SVC(kernel="precomputed"))
    search = GridSearchCV(model, {"svc__C": [1, 10, 100]}, cv=3)
    graphs = [graph.to_networkx() for graph in mutag.graphs]
    assert cross_val_score(search, graphs, mutag.target, cv=FOLDS).mean() >= 0.82


@pytest.mark.parametrize("name", ["pooled", "expected", "exact"])
def test_kernel_methods_accept_the_default_grams(two_families, name):
    graphs, y = two_families
    for regressor in (SVR(kernel="precomputed"), KernelRidge(0.1, kernel="precomputed")):
        model = make_pipeline(KERNELS[name](), regressor).fit(graphs[::2], y[::2])
        assert model.score(graphs[1::2], y[1::2]) > 0.7
    points = make_pipeline(KERNELS[name](), KernelPCA(2, kernel="precomputed")).fit_transform(
        graphs
    )
    assert abs(np.corrcoef(points[:, 0], y)[0, 1]) > 0.9
    clustering = SpectralClustering(2, affinity="precomputed", random_state=0)
    assert (
        adjusted_rand_score(y, make_pipeline(KERNELS[name](), clustering).fit_predict(graphs)) > 0.8
    )


@pytest.mark.parametrize("name", ["pooled", "expected"])
def test_linear_models_accept_the_features(two_families, name):
    graphs, y = two_families
    features = KernelFeatures(KERNELS[name]())
    assert cross_val_score(make_pipeline(features, LinearSVC()), graphs, y).mean() > 0.9
    clusters = make_pipeline(features, KMeans(2, n_init=5, random_state=0)).fit_predict(graphs)
    assert adjusted_rand_score(y, clusters) > 0.8


def test_a_cached_pipeline_and_pandas_output(two_families, tmp_path):
    graphs, y = two_families
    model = make_pipeline(KERNELS["pooled"](), SVC(kernel="precomputed"), memory=str(tmp_path))
    assert GridSearchCV(model, {"svc__C": [1, 10]}, cv=2).fit(graphs, y).best_score_ > 0.9
    table = KERNELS["pooled"]().set_output(transform="pandas").fit_transform(graphs[:2])
    assert list(table.columns) == ["mcrwkernel0", "mcrwkernel1"]
