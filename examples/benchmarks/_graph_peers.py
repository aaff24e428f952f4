"""The Weisfeiler-Lehman optimal assignment kernel (WL-OA), Morgan fingerprints, and their data."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator
from sklearn.feature_extraction import DictVectorizer


def molecules(name: str) -> tuple[Any, Any]:
    """From ``molecules/NAME.csv`` in the data folder, whose columns are a SMILES and a target."""
    table = pd.read_csv(Path(os.environ["SKGRAPH_DATA"], "molecules", f"{name}.csv"))
    return table["smiles"].map(Chem.MolFromSmiles).to_numpy(), table.iloc[:, 1].to_numpy()


def for_grakel(graph: Any) -> list[Any]:
    """Lists of neighbours, since GraKeL is slow on the dense matrices of large graphs."""
    neighbours = dict(enumerate(graph.adjacency.tolil().rows))
    labels = [0] * graph.n_nodes if graph.node_labels is None else graph.node_labels
    return [neighbours, dict(enumerate(labels))]


def intersections(histograms: Sequence[dict[Any, int]]) -> Any:
    """Σ min(a, b), which counts the pairs (key, i) with i below both counts."""
    unary = [
        {f"{key} {i}": 1 for key, count in histogram.items() for i in range(count)}
        for histogram in histograms
    ]
    matrix = DictVectorizer().fit_transform(unary)
    return (matrix @ matrix.T).toarray()


def wl_oa_grams(graphs: Sequence[Any], n_rounds: int) -> Iterator[Any]:
    """The normalised Gram after each round from 1."""
    items = list(map(for_grakel, graphs))
    labels = [own for _, own in items]
    gram = intersections([Counter(own.values()) for own in labels])
    for _ in range(n_rounds):
        codes: dict[Any, int] = {}
        labels = [
            {
                x: codes.setdefault((own[x], *sorted(own[y] for y in row)), len(codes))
                for x, row in neighbours.items()
            }
            for (neighbours, _), own in zip(items, labels, strict=True)
        ]
        gram += intersections([Counter(own.values()) for own in labels])
        yield gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def morgan_gram(mols: Sequence[Any]) -> Any:
    """MinMax of unfolded Morgan counts of radius 2."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2)
    counts = [generator.GetSparseCountFingerprint(mol).GetNonzeroElements() for mol in mols]
    minima = intersections(counts)
    return minima / (np.add.outer(minima.diagonal(), minima.diagonal()) - minima)
