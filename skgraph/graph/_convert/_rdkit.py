"""Conversion from RDKit's molecules, without importing it."""

from typing import Any

from skgraph.graph._arcs import build_arcs
from skgraph.graph._convert._attributes import Parts
from skgraph.graph._labels import encode_labels, is_missing

FAILED_SMILES = (
    "it is missing (None or NaN), which is what RDKit returns for a SMILES that it cannot "
    "parse. Mend or remove it, and its target."
)


def is_rdkit(item: Any) -> bool:
    return hasattr(item, "GetAtomWithIdx")


def read_rdkit(mol: Any) -> Parts:
    if is_missing(mol):
        raise ValueError(f"There is no molecule: {FAILED_SMILES}")
    if not is_rdkit(mol):
        raise TypeError(
            f"from_rdkit takes an RDKit Mol; got {type(mol).__name__}. "
            "Chem.MolFromSmiles makes one from a SMILES string."
        )
    if mol.NeedsUpdatePropertyCache():
        raise ValueError("This molecule's hydrogens are unknown; call Chem.SanitizeMol on it.")
    # RDKit's own iterators are several times slower.
    atoms = map(mol.GetAtomWithIdx, range(mol.GetNumAtoms()))
    bonds = list(map(mol.GetBondWithIdx, range(mol.GetNumBonds())))
    arcs = build_arcs(
        mol.GetNumAtoms(),
        [bond.GetBeginAtomIdx() for bond in bonds],
        [bond.GetEndAtomIdx() for bond in bonds],
        labels=encode_labels([bond.GetBondType().name for bond in bonds], "bond"),
        mirror=True,
    )
    return Parts(arcs, labels=encode_labels(list(map(_atom_label, atoms)), "atom"))


def _atom_label(atom: Any) -> tuple[str, int, int, int, int]:
    return (
        atom.GetSymbol(),
        atom.GetTotalNumHs(includeNeighbors=True),
        atom.GetFormalCharge(),
        int(atom.IsInRing()),
        int(atom.GetIsAromatic()),
    )
