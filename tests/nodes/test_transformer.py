import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

from skgraph import GCNRWClassifier, Graph, NodeFeatureTransformer

TABLE = pd.DataFrame(
    {"age": np.arange(40.0), "town": list("ab") * 20}, index=np.arange(40)[::-1] + 100
)
NODES, Y = Graph(np.eye(40), node_features=TABLE, node_ids=TABLE.index).nodes, np.arange(40) % 2


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_names_in_and_out(output):
    steps = (StandardScaler(), ["age"]), (OneHotEncoder(sparse_output=False), ["town"])
    inner = make_column_transformer(*steps, verbose_feature_names_out=False)
    step = NodeFeatureTransformer(inner.set_output(transform=output))
    rows = np.arange(30)[::-1]
    features = np.asarray(step.fit_transform(NODES[rows]).graph.node_features)
    assert_allclose(features, np.c_[(np.arange(40) - 14.5) / np.std(rows), 1 - Y, Y])
    assert (step.n_features_in_, step.feature_names_in_.tolist()) == (2, ["age", "town"])
    assert step.get_feature_names_out().tolist() == ["age", "town_a", "town_b"]


def test_a_target_encoder_shows_no_node_its_own_target():
    nodes = NODES.graph.with_node_features(TABLE[["age"]].astype(str)).nodes
    step = NodeFeatureTransformer(TargetEncoder())
    assert np.ptp(step.fit_transform(nodes[:30], Y[:30]).graph.node_features) < 0.05
    assert np.ptp(step.transform(nodes).features) > 0.9


def test_weights_are_routed_by_name():
    nodes = NODES.graph.with_node_features(TABLE[["age"]]).nodes
    weights = (TABLE["age"] < 4).astype(float).sort_index()
    with config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
        last = GCNRWClassifier(5).set_fit_request(sample_weight=False)
        model = make_pipeline(NodeFeatureTransformer(scaler), last)
        assert model.fit(nodes, Y, sample_weight=weights)[0].transformer_.mean_ == 1.5
