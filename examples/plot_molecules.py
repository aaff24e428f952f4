"""
From SMILES to each atom's share of a prediction
================================================

The target here is RDKit's own estimate of log P, so that the example needs no download. With
your data, read the SMILES and the measured values from a table.
"""

import matplotlib.pyplot as plt
import numpy as np
from rdkit import Chem
from rdkit.Chem import Crippen, rdDepictor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from skgraph import Graph, WalkProfileKernel, WalkProfileVectorizer

cores = ["c1cc({})ccc1{}", "c1c({})cccc1{}", "C1CC({})CCC1{}", "c1cc({})ncc1{}", "CC({})C{}"]
groups = ["C", "CCC", "O", "CO", "OC", "N", "Cl", "Br", "C(=O)O", "C(N)=O", "C(F)(F)F"]
smiles = {
    Chem.CanonSmiles(core.format(first, second))
    for core in cores
    for first in groups
    for second in groups
}
molecules = [Chem.MolFromSmiles(text) for text in sorted(smiles)]
y = [Crippen.MolLogP(molecule) for molecule in molecules]

# %%
# Both estimators take the molecules as they are.
kernel_model = make_pipeline(WalkProfileKernel(), SVR(kernel="precomputed", C=10))
linear_model = make_pipeline(WalkProfileVectorizer(min_df=2), RidgeCV())
for model in (kernel_model, linear_model):
    scores = cross_val_score(model, molecules, y, cv=KFold(shuffle=True, random_state=0))
    print(f"{type(model[0]).__name__}: R² {scores.mean():.3f} on {len(y)} molecules")

# %%
# The rows of ``transform_nodes`` sum to the molecule's row, so a linear model's prediction is
# its intercept plus one share for each atom. These three molecules are new to the model.
vectorizer, ridge = linear_model.fit(molecules, y)
new = ["OCCc1ccc(Cl)cc1", "NC(=O)c1cnc(CC)cc1", "OC(=O)CC1CCC(Br)CC1"]
figure, axes = plt.subplots(1, 3, figsize=(10, 3), layout="constrained")
for ax, molecule in zip(axes, map(Chem.MolFromSmiles, new), strict=True):
    shares = vectorizer.transform_nodes(molecule) @ ridge.coef_
    rdDepictor.Compute2DCoords(molecule)
    places = molecule.GetConformer().GetPositions()[:, :2]
    for bond in Graph.from_rdkit(molecule).edges:
        ax.plot(*places[bond].T, color="grey", zorder=0)
    atoms = ax.scatter(*places.T, 300, shares, cmap="coolwarm", vmin=-1, vmax=1)
    for atom, place in zip(molecule.GetAtoms(), places, strict=True):
        ax.text(*place, atom.GetSymbol(), ha="center", va="center")
    predicted = ridge.intercept_ + np.sum(shares)
    ax.set_title(f"Predicted {predicted:.2f}, target {Crippen.MolLogP(molecule):.2f}")
    ax.set_aspect("equal")
    ax.margins(0.15)
    ax.set_axis_off()
figure.colorbar(atoms, ax=axes, label="Share of log P")
plt.show()
