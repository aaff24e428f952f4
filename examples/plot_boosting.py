"""
From two CSV files to boosted predictions
=========================================

One file lists payments, and the other describes the accounts. Which accounts commit fraud, and
what gives them away?
"""

import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.inspection import permutation_importance
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from skgraph import Graph, NeighborhoodFeatures

# %%
# Two generated files stand in for yours. In them, fraud is likely where an account's money comes
# from young accounts.
rng, folder = np.random.default_rng(0), tempfile.TemporaryDirectory()
ids = pd.Index([f"A{number}" for number in range(3000)], name="account")
made = pd.DataFrame({"age": rng.integers(1, 120, 3000), "logins": rng.poisson(9, 3000)}, ids)
paid = pd.DataFrame(rng.choice(ids, (15_000, 2)), columns=["payer", "payee"])
paid["amount"] = rng.integers(50, 200, len(paid))
payers_age = paid["payer"].map(made["age"]).groupby(paid["payee"]).mean().reindex(ids)
made["fraud"] = payers_age + rng.normal(0, 5, 3000) < 42
made.to_csv(Path(folder.name, "accounts.csv"))
paid.to_csv(Path(folder.name, "payments.csv"), index=False)

# %%
# Take the target out of the table before it becomes the features.
accounts = pd.read_csv(Path(folder.name, "accounts.csv"), index_col="account")
payments = pd.read_csv(Path(folder.name, "payments.csv"))
folder.cleanup()
y = accounts.pop("fraud")
graph = Graph.from_edges(
    payments,
    source="payer",
    target="payee",
    weights="amount",
    repeats="sum",
    directed=True,
    node_features=accounts,
)
X_train, X_test, y_train, y_test = train_test_split(graph.nodes.loc[y.index], y, random_state=0)

for n_hops in (0, 1):
    features = NeighborhoodFeatures(n_hops).set_output(transform="pandas")
    model = make_pipeline(features, HistGradientBoostingClassifier(random_state=0))
    chances = model.fit(X_train, y_train).predict_proba(X_test)[:, 1]
    print(f"n_hops={n_hops}: ROC AUC {roc_auc_score(y_test, chances):.2f}")

# %%
# After the first step, the data is a plain table with named columns.
table = model[0].transform(X_test)
result = permutation_importance(model[1], table, y_test, scoring="roc_auc", random_state=0)
figure, ax = plt.subplots(figsize=(7, 3), layout="constrained")
pd.Series(result.importances_mean, table.columns).sort_values().tail(6).plot.barh(ax=ax)
ax.set_xlabel("Loss of ROC AUC when the column is shuffled")
plt.show()
