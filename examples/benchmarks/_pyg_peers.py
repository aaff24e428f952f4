"""The peers in PyTorch Geometric. They take a sparse adjacency or an edge index."""

from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Data
from torch_geometric.nn import APPNP, GCNConv
from torch_geometric.utils import to_torch_csr_tensor


class GCN(nn.Module):
    """Without dropout on its dense input, which would take most of its time."""

    def __init__(self, n_features: int, n_classes: int) -> None:
        super().__init__()
        self.first = GCNConv(n_features, 16, cached=True)
        self.second = GCNConv(16, n_classes, cached=True)

    def forward(self, x: Tensor, adjacency: Tensor) -> Tensor:
        x = self.first(x, adjacency).relu()
        return self.second(F.dropout(x, 0.5, self.training), adjacency)


class PageRankNetwork(nn.Module):
    """GPR-GNN with γ fixed at its starting value, which saves the peer one gradient."""

    def __init__(self, n_features: int, n_classes: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.5),
            nn.Linear(n_features, 64),
            nn.ReLU(),
            nn.Dropout(0.5),
            nn.Linear(64, n_classes),
            nn.Dropout(0.5),
        )
        self.propagate = APPNP(K=10, alpha=0.1, cached=True)

    def forward(self, x: Tensor, adjacency: Tensor) -> Tensor:
        return self.propagate(self.layers(x), adjacency)


class TunedGCN(nn.Module):
    """The settings of Luo, Shi and Wu (NeurIPS 2024) for Amazon Computers: 1,000 epochs."""

    adam = (0.001, 5e-5)

    def __init__(self, n_features: int, n_classes: int) -> None:
        super().__init__()
        widths = n_features, 512, 512
        self.layers = nn.ModuleList(GCNConv(width, 512, cached=True) for width in widths)
        self.norms = nn.ModuleList(nn.LayerNorm(512) for _ in widths)
        self.output = nn.Linear(512, n_classes)

    def forward(self, x: Tensor, adjacency: Tensor) -> Tensor:
        for layer, norm in zip(self.layers, self.norms, strict=True):
            x = F.dropout(norm(layer(x, adjacency)).relu(), 0.5, self.training)
        return self.output(x)


def as_data(X: Any, y: Any, train: Any, val: Any, sparse: bool = True) -> Data:
    features = X.features
    edges = torch.tensor(np.array(X.graph.adjacency.nonzero()), dtype=torch.long)
    return Data(
        x=torch.tensor(features.toarray() if sp.issparse(features) else features).float(),
        adj_t=to_torch_csr_tensor(edges, size=len(X)) if sparse else edges,
        y=torch.tensor(y),
        train=torch.tensor(train),
        val=torch.tensor(val),
    )


def fit_predict(network: type[nn.Module], data: Data, n_epochs: int, validate: bool) -> Tensor:
    torch.manual_seed(0)
    model = network(data.num_features, int(data.y.max()) + 1).to(data.x.device)
    rate, decay = getattr(model, "adam", (0.01, 5e-4))
    optimizer = torch.optim.Adam(model.parameters(), lr=rate, weight_decay=decay)
    lowest, best = torch.inf, None
    for epoch in range(n_epochs):
        model.train()
        optimizer.zero_grad()
        F.cross_entropy(model(data.x, data.adj_t)[data.train], data.y[data.train]).backward()
        optimizer.step()
        if validate or epoch == n_epochs - 1:
            with torch.no_grad():
                logits = model.eval()(data.x, data.adj_t)
            if (loss := F.cross_entropy(logits[data.val], data.y[data.val])) < lowest:
                lowest, best = loss, logits
    return best.cpu()
