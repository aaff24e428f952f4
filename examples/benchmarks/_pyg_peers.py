"""The two networks in PyTorch Geometric."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Data
from torch_geometric.nn import APPNP, GCNConv


class GCN(nn.Module):
    """Without dropout on its dense input, which would take most of its time."""

    def __init__(self, n_features: int, n_classes: int) -> None:
        super().__init__()
        self.first = GCNConv(n_features, 16, cached=True)
        self.second = GCNConv(16, n_classes, cached=True)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        x = self.first(x, edge_index).relu()
        return self.second(F.dropout(x, 0.5, self.training), edge_index)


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

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        return self.propagate(self.layers(x), edge_index)


def fit_predict(network: type[nn.Module], data: Data, n_epochs: int, validate: bool) -> Tensor:
    torch.manual_seed(0)
    model = network(data.num_features, int(data.y.max()) + 1)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
    lowest, best = torch.inf, None
    for epoch in range(n_epochs):
        model.train()
        optimizer.zero_grad()
        F.cross_entropy(model(data.x, data.edge_index)[data.train], data.y[data.train]).backward()
        optimizer.step()
        if validate or epoch == n_epochs - 1:
            with torch.no_grad():
                logits = model.eval()(data.x, data.edge_index)
            if (loss := F.cross_entropy(logits[data.val], data.y[data.val])) < lowest:
                lowest, best = loss, logits
    return best.argmax(dim=1)
