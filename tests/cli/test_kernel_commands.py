"""`skgraph synthetic` and `skgraph tu`, by the rules of the published benchmark."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import ALLOW_NOISE, UNLABELLED, relative_error, write_tu

from skgraph import GVoysKernel, MCRWKernel
from skgraph.cli._arguments import build_parser
from skgraph.datasets import make_graphs
from skgraph.experiments import tu

SMALL = "synthetic --n-nodes 12 --n-graphs 3"
EVERY_METHOD = "direct series cg gmres fixed_point sylvester gvoys mc gvoys_expected mc_pooled"
PUBLISHED_EXAMPLES = [
    """synthetic --graph-type ba --ba-m 2 --n-nodes 32 --n-graphs 5
    --kind geom --lmbd 0.3 --u-w-distribution normal --methods direct series cg gvoys mc
    --mc-budget-mode total --n-samples-mc 2000 --n-samples-gvoys 100
    --graph-seed 7 --seed 41 --experiment-name ba_normal""",
    """synthetic --graph-type er --n-nodes 32 --n-graphs 5 --p-er 0.1
    --labeled --n-labels 3 --u-w-distribution degree --kind geom --lmbd 0.3
    --methods direct cg gvoys mc --n-length-samples 500 --n-label-samples-per-length 4
    --n-walk-reps 2 --q-sampling-kind norm_fro --n-samples-gvoys 100
    --graph-seed 7 --seed 41 --experiment-name er_labeled_degree""",
    """tu --datasets MUTAG --root-dir tu_datasets --max-graphs 100 --max-nodes-per-graph 50
    --labeled --kind geom --lmbd 0.3 --u-w-distribution degree --methods direct cg gvoys mc
    --n-length-samples 1000 --n-label-samples-per-length 4 --n-samples-gvoys 200 --block-size 64
    --n-splits 5 --inner-splits 3 --n-repeats 1 --c-values 0.1 1 10
    --check-psd --save-grams --seed 41 --experiment-name mutag_degree""",
]


def statuses(result):
    return {method: record["status"] for method, record in result["methods"].items()}


def without_timings(methods):
    return {name: record | {"seconds": None} for name, record in methods.items()}


@pytest.mark.parametrize("line", PUBLISHED_EXAMPLES, ids=["ba", "er", "mutag"])
def test_the_published_examples(skgraph_command, line):
    code, out, _, [result] = skgraph_command(line)
    assert (code, result["reference"], set(statuses(result).values())) == (0, "direct", {"ok"})
    errors = {name: r["errors"]["relative_frobenius"] for name, r in result["methods"].items()}
    assert errors["cg"] < 1e-8 < errors["mc"] < 0.1
    assert all(method in out for method in errors)
    [path] = Path("results_v2").rglob("*.json")
    assert path.name.startswith(f"{line.split()[-1]}_seed41_")


def test_a_failed_reference_keeps_the_other_results(skgraph_command):
    code, out, _, [result] = skgraph_command(
        "synthetic --n-nodes 128 --n-graphs 2 --lmbd 0.9 --u-w-distribution normal "
        "--methods mc --max-iter 1"
    )
    assert (code, statuses(result), result["reference"]) == (1, {"cg": "failed", "mc": "ok"}, None)
    assert result["methods"]["mc"]["errors"] is None
    assert result["methods"]["mc"]["budget"] == {"n_walks": 12800}
    assert "did not converge" in out


def test_fail_fast(skgraph_command):
    line = f"{SMALL} --u-w-distribution normal --methods mc cg --max-iter 1 --fail-fast"
    code, *_, [result] = skgraph_command(line)
    assert (code, statuses(result)) == (1, {"cg": "failed", "mc": "skipped"})


def test_the_order_of_methods_changes_no_number(skgraph_command):
    forward, backward = (
        skgraph_command(f"{SMALL} --u-w-distribution random --methods {' '.join(order)}").results[0]
        for order in (EVERY_METHOD.split(), EVERY_METHOD.split()[::-1])
    )
    assert set(statuses(forward).values()) == {"ok"}
    assert without_timings(forward["methods"]) == without_timings(backward["methods"])


@pytest.mark.parametrize(
    ("flags", "reference", "skipped"),
    [
        ("--kind exp", "direct", "cg gmres fixed_point sylvester"),
        ("--labeled", "direct", "series sylvester"),
        ("--direct-max-nodes 12 --sylvester-max-nodes 12", "series", "direct sylvester"),
        ("--direct-max-nodes 0 --degree-labels", "cg", "direct series sylvester"),
        ("--n-nodes 128", "cg", "direct"),
        (
            "--n-nodes 128 --kind exp --labeled 1",
            None,
            "direct series cg gmres fixed_point sylvester",
        ),
    ],
)
def test_the_reference_and_the_skipped_methods(skgraph_command, flags, reference, skipped):
    code, *_, [result] = skgraph_command(f"{SMALL} --methods {EVERY_METHOD} {flags}")
    assert (code, result["reference"]) == (0, reference)
    assert [name for name, status in statuses(result).items() if status != "ok"] == skipped.split()


@ALLOW_NOISE
def test_saved_grams_are_the_published_estimators(skgraph_command):
    line = f"{SMALL} --labeled --n_label_samples_per_length 4 --lambda-mode degree --save-grams"
    [result] = skgraph_command(f"{line} --output out.json").results
    grams = pickle.loads(Path("out.pkl").read_bytes())
    graphs = make_graphs(3, 12, n_edge_labels=3, random_state=0)
    decay = 1 / max(graph.adjacency.sum(axis=1).max() for graph in graphs) ** 2
    shared = UNLABELLED | {"edge_label": "label", "normalize": False, "random_state": 42}
    for method, kernel in {
        "mc": MCRWKernel(300, sampling="shared", diagonal="unbiased", n_label_samples=4),
        "gvoys": GVoysKernel(200, walks="sampled"),
    }.items():
        assert_array_equal(
            grams[method], kernel.set_params(decay=decay, **shared).fit_transform(graphs)
        )
    errors, difference = result["methods"]["mc"]["errors"], np.abs(grams["mc"] - grams["direct"])
    assert errors["relative_frobenius"] == relative_error(grams["mc"], grams["direct"])
    assert errors["diagonal"]["max_absolute"] == difference.diagonal().max()
    apart = (difference / grams["direct"])[np.triu_indices(3, 1)]
    assert errors["off_diagonal"]["mean_relative"] == pytest.approx(apart.mean())
    assert (result["format_version"], result["arguments"]["n_nodes"]) == (1, 12)
    assert (len(result["source_hash"]), result["versions"]["numpy"]) == (64, np.__version__)


def test_a_stratified_subset_its_folds_and_its_files(skgraph_command, mutag):
    [result] = skgraph_command(
        "tu --datasets MUTAG --max-graphs 12 --max-nodes-per-graph 27 --node-labels "
        "--methods mc_pooled --n-repeats 2 --check-psd --save-grams"
    ).results
    [path] = Path("results_v2/tu_benchmark/MUTAG").glob("run_seed42_*_mc_pooled.npz")
    with np.load(path) as saved:
        assert (saved["raw"].shape, saved["indices"].tolist()) == ((12, 12), result["indices"])
        assert_array_equal(saved["y"], mutag.target[saved["indices"]])
        assert sorted(saved["y"]) == [-1] * 4 + [1] * 8
        lowest = np.linalg.eigvalsh(saved["raw"])[0]
    record = result["methods"]["mc_pooled"]
    assert result["max_nodes"] <= 27
    assert (record["svm"]["n_splits"], len(record["svm"]["accuracies"])) == (4, 8)
    assert record["psd"]["min_eigenvalue"] == lowest


def test_a_folder_of_ones_own_without_edge_labels(skgraph_command):
    write_tu(Path("mine/TOY"), edge_labels=None)
    code, _, err, [result] = skgraph_command(
        "tu --root-dir mine --datasets TOY --labeled --skip-svm"
    )
    assert (code, result["edge_labels"], result["n_graphs"]) == (0, False, 3)
    assert "TOY has no edge labels" in err


def test_an_interrupted_run_keeps_its_finished_data_sets(skgraph_command, monkeypatch):
    def classify(task, real=tu.classify, **options):
        if task.name == "C":
            raise KeyboardInterrupt
        return real(task, **options)

    monkeypatch.setattr(tu, "classify", classify)
    for name in "ABC":
        write_tu(Path("tu_datasets", name))
    code, _, err, results = skgraph_command("tu --datasets A B C --skip-svm --methods mc")
    assert (code, [(r["dataset"], r["seed"]) for r in results]) == (130, [("A", 42), ("B", 43)])
    assert "interrupted" in err


def test_the_published_defaults_and_both_spellings():
    common = """--methods direct cg fixed_point series gvoys mc --kind geom --lmbd 0.1
    --lambda_mode fixed --u_w_distribution uniform --labeled 0 --seed 42 --solver_tol 1e-10
    --max_iter 5000 --direct_max_nodes 128 --sylvester_max_nodes 512 --n_walk_reps 1
    --n_label_samples_per_length 1 --q_sampling_kind uniform --mc_diagonal unbiased
    --n_samples_gvoys 200 --p_halt 0.2 --anchor_fraction 1 --block_size 64 --experiment_name run"""
    for command, own in {
        "synthetic": """--n_samples_mc 100 --mc_budget_mode per-node --n_graphs 10 --n_nodes 128
        --graph_type er --graph_seed 0 --n_labels 3 --output_dir results_v2/synthetic""",
        "tu": """--n_samples_mc 200 --datasets MUTAG ENZYMES NCI1 PTC_MR DD PROTEINS AIDS
        --root_dir tu_datasets --n_splits 5 --inner_splits 3 --n_repeats 1
        --c_values 0.001 0.01 0.1 1 10 100 --output_dir results_v2/tu_benchmark""",
    }.items():
        parse = build_parser().parse_args
        assert parse(f"{command} {common} {own}".split()) == parse([command])


def test_the_walk_profile_runs_only_when_named(skgraph_command):
    line = "tu --datasets MUTAG --methods walk_profile series --plot both.png"
    code, _, _, [result] = skgraph_command(line)
    profile = result["methods"]["walk_profile"]
    assert (code, profile["errors"], result["reference"]) == (0, None, "series")
    assert profile["svm"]["mean"] > 83
    assert "walk_profile" not in build_parser().parse_args(["tu"]).methods
