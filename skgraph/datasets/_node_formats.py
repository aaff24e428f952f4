"""Readers for the formats of node data sets. Each returns edges, features and classes."""

import json
import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.datasets._files import check_unpacked_size, reading

PLANETOID_PARTS = ("allx", "ally", "tx", "ty", "y", "graph", "test.index")
PLANETOID_VALIDATION_NODES = 500


class NodeData(NamedTuple):
    edges: Array
    features: Matrix | None
    target: Array
    splits: dict[str, Array]


class _PlanetoidUnpickler(pickle.Unpickler):
    """Builds arrays, sparse matrices and dicts of lists, and nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        reconstruct = np.empty(0).__reduce__()[0]
        allowed = {
            "scipy.sparse.csr.csr_matrix": sp.csr_matrix,
            "scipy.sparse._csr.csr_matrix": sp.csr_matrix,
            "numpy.core.multiarray._reconstruct": reconstruct,
            "numpy._core.multiarray._reconstruct": reconstruct,
            "numpy.ndarray": np.ndarray,
            "numpy.dtype": np.dtype,
            "collections.defaultdict": defaultdict,
            "__builtin__.list": list,
            "builtins.list": list,
        }
        if f"{module}.{name}" not in allowed:
            raise pickle.UnpicklingError(f"it names {module}.{name}, which is not allowed here")
        return allowed[f"{module}.{name}"]


def _read_planetoid_part(path: Path) -> Any:
    with reading(path), path.open("rb") as file:
        if path.suffix == ".index":
            return np.loadtxt(path, dtype=np.int64, encoding="utf-8-sig", ndmin=1)
        part = _PlanetoidUnpickler(file, encoding="latin1").load()
        return (
            _checked_csr(part.data, part.indices, part.indptr, part.shape)
            if isinstance(part, sp.csr_matrix)
            else part
        )


def _checked_csr(data: Array, indices: Array, indptr: Array, shape: Any) -> sp.csr_array:
    matrix = sp.csr_array((data, indices, indptr), tuple(shape))
    matrix.check_format(full_check=True)
    return matrix


def read_planetoid(paths: list[Path]) -> NodeData:
    allx, ally, tx, ty, y, neighbours, test = map(_read_planetoid_part, paths)
    with reading(paths[0].with_suffix(".*")):
        if not (allx.shape[0] == len(ally) and tx.shape[0] == len(ty) == len(set(test.tolist()))):
            raise ValueError("its features, classes and test index differ in length")
        # The test rows come in the order of the index, which for Citeseer skips 15 nodes.
        # Those get no features and class 0.
        nodes = np.r_[np.arange(len(ally)), test]
        shape = (nodes.max() + 1, len(nodes))
        place = sp.csr_array(
            (np.ones(len(nodes), np.float32), (nodes, np.arange(len(nodes)))), shape
        )
        features = place @ sp.vstack([allx, tx], format="csr")
        target = (place @ np.vstack([ally, ty])).argmax(axis=1)
        edges = np.array([(node, other) for node, row in neighbours.items() for other in row])
    splits = {
        "train_index": np.arange(len(y)),
        "val_index": np.arange(len(y), min(len(y) + PLANETOID_VALIDATION_NODES, len(ally))),
        "test_index": np.sort(test),
    }
    return NodeData(edges, features, target, splits)


def read_amazon(paths: list[Path]) -> NodeData:
    with reading(paths[0]), paths[0].open("rb") as file, np.load(file) as archive:
        check_unpacked_size(paths[0], archive.zip.infolist())
        adjacency, features = (
            _checked_csr(*(archive[f"{name}_{p}"] for p in ("data", "indices", "indptr", "shape")))
            for name in ("adj", "attr")
        )
        return NodeData(np.column_stack(adjacency.nonzero()), features, archive["labels"], {})


def read_geom_gcn(paths: list[Path]) -> NodeData:
    edge_path, node_path = paths
    with reading(edge_path):
        edges = np.loadtxt(edge_path, dtype=np.int64, skiprows=1, encoding="utf-8-sig", ndmin=2)
    with reading(node_path):
        header, *lines = node_path.read_text(encoding="utf-8-sig").rstrip().splitlines()
        rows = [line.split("\t") for line in lines]
        for number, row in enumerate(rows, start=2):
            if len(row) != 3:
                raise ValueError(f"line {number} lacks one of id, features and class")
        rows.sort(key=lambda row: int(row[0]))
        if [int(row[0]) for row in rows] != list(range(len(rows))):
            raise ValueError("some node ids are missing or repeated")
        columns = [row[1] for row in rows]
        if "feature_amount" in header:
            # Actor lists the positions of its ones, up to one more than its header counts.
            features = _ones_at([text.split(",") for text in columns])
        else:
            features = sp.csr_array(np.loadtxt(columns, dtype=np.float32, delimiter=",", ndmin=2))
        return NodeData(edges, features, np.array([int(row[2]) for row in rows]), {})


def _ones_at(positions: list[Any]) -> sp.csr_array:
    """A row for each list of the columns that hold a 1."""
    ones = np.array(
        list({(row, int(at)) for row, columns in enumerate(positions) for at in columns})
    )
    shape = len(positions), ones[:, 1].max() + 1
    return sp.csr_array((np.ones(len(ones), np.float32), tuple(ones.T)), shape)


def read_heterophilous(paths: list[Path]) -> NodeData:
    with reading(paths[0]), paths[0].open("rb") as file, np.load(file) as archive:
        check_unpacked_size(paths[0], archive.zip.infolist())
        splits = {f"{part}_masks": archive[f"{part}_masks"] for part in ("train", "val", "test")}
        features = archive["node_features"]
        # The word counts of the Wikipedia sets are sparse, and the others' few columns are not.
        if np.count_nonzero(features) < features.size / 10:
            features = sp.csr_array(features)
        return NodeData(archive["edges"], features, archive["node_labels"], splits)


def _read_pairs(path: Path) -> Array:
    with reading(path):
        pairs = np.loadtxt(path, np.int64, delimiter=",", skiprows=1, encoding="utf-8-sig", ndmin=2)
        if pairs.shape[1] != 2:
            raise ValueError("every line needs two whole numbers")
        return pairs


def read_edges_and_targets(paths: list[Path]) -> NodeData:
    edges, table = map(_read_pairs, paths)
    table = table[table[:, 0].argsort()]
    with reading(paths[1]):
        if not np.array_equal(table[:, 0], np.arange(len(table))):
            raise ValueError("some node ids are missing or repeated")
    return NodeData(edges, None, table[:, 1], {})


def read_traffic(paths: list[Path]) -> NodeData:
    """Each page's words as ones, and the logarithm of its traffic."""
    data = read_edges_and_targets(paths[:2])
    with reading(paths[2]):
        words = json.loads(paths[2].read_text(encoding="utf-8-sig"))
        features = _ones_at([words[str(node)] for node in range(len(data.target))])
    return data._replace(features=features, target=np.log(data.target))
