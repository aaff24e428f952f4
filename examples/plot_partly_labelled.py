"""
A partly labelled graph from pandas tables
==========================================

We know who writes to whom, a little about each person, and the team of a few. Which team is
everyone else in?
"""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from skgraph import GCNRWClassifier, Graph, NodeFeatureTransformer

# %%
# Three generated tables stand in for yours.
rng = np.random.default_rng(0)
ids = [f"user{number}" for number in range(120)]
team = pd.Series(np.repeat(["design", "sales", "support"], 40), index=ids)
contacts = nx.planted_partition_graph(3, 40, 0.2, 0.01, seed=0)
messages = pd.DataFrame([(ids[a], ids[b]) for a, b in contacts.edges], columns=["from", "to"])
usual_office = team.map({"design": "north", "sales": "south", "support": "north"})
people = pd.DataFrame(
    {
        "calls": rng.poisson(team.map({"design": 8, "sales": 10, "support": 12})),
        "office": usual_office.where(rng.random(120) < 0.7, "remote"),
    }
).sample(frac=1, random_state=0)
known = team.groupby(team).sample(5, random_state=0)
people.head()

# %%
# Rows are matched by id, so the tables may be in any order. The model is fitted on the nodes
# whose team is known, and reads the edges and features of all.
graph = Graph.from_edges(messages, node_features=people)
columns = make_column_transformer(
    (StandardScaler(), ["calls"]), (OneHotEncoder(handle_unknown="ignore"), ["office"])
)
model = make_pipeline(NodeFeatureTransformer(columns), GCNRWClassifier(random_state=0))
model.fit(graph.nodes.loc[known.index], known)

unknown = graph.nodes.drop(known.index)
predicted = pd.Series(model.predict(unknown), index=unknown.ids)
print(f"{(predicted == team[predicted.index]).mean():.0%} of {len(predicted)} are right")

# %%
g = nx.from_pandas_edgelist(messages, "from", "to")
g.add_nodes_from(ids)
places = pd.DataFrame(nx.spring_layout(g, seed=0), index=["x", "y"]).T
figure, axes = plt.subplots(1, 2, figsize=(9, 4.2), layout="constrained")
for ax, title, teams in zip(axes, ["Known", "Predicted"], [known, predicted], strict=True):
    nx.draw(g, places.T.to_dict("list"), ax, node_size=8, node_color="0.6", edge_color="0.9")
    for name, members in teams.groupby(teams):
        ax.scatter("x", "y", data=places.loc[members.index], label=name, zorder=3)
    ax.set_title(title)
axes[0].legend()
plt.show()
