import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from samples import write_tu

from skgraph.cli._files import write_whole
from skgraph.experiments import methods, nodes
from skgraph.experiments.metrics import cluster_scores, regression_errors
from skgraph.experiments.nodes import half_interval


def test_the_demo_needs_the_graph(skgraph_command, monkeypatch):
    monkeypatch.delenv("SKGRAPH_DATA", raising=False)
    code, out, *_ = skgraph_command("demo")
    rows = [line.split() for line in out.splitlines() if "Kernel" in line or "Classifier" in line]
    assert (code, len(rows)) == (0, 6)
    for *_, accuracy, no_steps, majority, _ in rows:
        assert float(accuracy) > 90 > 65 > max(float(no_steps), float(majority))


def test_budget(skgraph_command):
    code, *_, [result] = skgraph_command("budget --n-nodes 20 10 --n-graphs 3 --n-repeats 2")
    assert (code, [size["max_nodes"] for size in result["sizes"]]) == (0, [10, 20])
    record = result["sizes"][0]["methods"]["mc_pooled"]
    errors = [repeat["errors"]["relative_frobenius"] for repeat in record["repeats"]]
    assert len(set(errors)) == 2
    assert record["errors"]["relative_frobenius"] == np.mean(errors) < 0.1


def test_regress_beats_the_mean(skgraph_command):
    code, *_, [result] = skgraph_command("regress --datasets MUTAG --methods mc_pooled")
    record = result["methods"]["mc_pooled"]
    assert code == 0
    assert record["mae"] < record["rmse"] < 0.9 * result["baseline"]["rmse"]


def test_clustering_and_regression_recover_what_a_gram_holds():
    y = np.repeat([0, 1, 2], 10)
    gram = 1.0 * (y == y[:, None])
    assert cluster_scores(gram, y, 3, 1, 0) == pytest.approx({"nmi": 1, "ari": 1})
    assert regression_errors(gram, y + 10.0, [1e-6, 100], 3, 2, 0)["rmse"] < 1e-4


def test_nodes(skgraph_command, data_home):
    code, out, _, [result] = skgraph_command("nodes --datasets texas --n-splits 2 --plot n.png")
    network, no_edges, closed_form = result["rows"]
    assert (code, network["published"], closed_form["model"]) == (0, 92.92, "GCN-RW")
    assert (network["parameters"]["init_alpha"], no_edges["parameters"]["n_hops"]) == (1, 0)
    assert network["mean"] == np.mean(network["accuracies"]) > 80
    assert "95% interval" in out
    assert imread("n.png").std() > 0


def test_the_interval_is_students():
    assert half_interval([1, 2, 3, 4, 5]) == pytest.approx(2.776 * 0.5**0.5, rel=1e-3)


@pytest.mark.parametrize(
    "line",
    [
        "synthetic --n-nodes 8 --n-graphs 2",
        "budget --n-nodes 8 16 --n-graphs 2",
        "tu --datasets MUTAG --max-graphs 10 --methods mc",
        "cluster --max-graphs 10",
        "regress --datasets MUTAG --max-graphs 20",
    ],
    ids=lambda line: line.split()[0],
)
def test_every_command_draws(skgraph_command, line):
    assert skgraph_command(f"{line} --plot figure.png").code == 0
    assert imread("figure.png").std() > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required: COMMAND"),
        ("synthetic --colour red", "unrecognized arguments"),
        ("synthetic --n-nodes 1", "--n-nodes"),
        ("synthetic --n-jobs 0", "--n-jobs"),
        ("synthetic --lmbd 1", "--lmbd must be below 1"),
        ("synthetic --lmbd nan", "--lmbd"),
        ("synthetic --direct-max-nodes 129", "--direct-max-nodes"),
        ("synthetic --graph-type ws --ws-k 3", "must be even"),
        ("synthetic --labeled --n-label-samples-per-length 7", "not a multiple"),
        ("synthetic --output taken.txt", "taken.txt exists"),
        ("synthetic --output taken.txt/out.json", "Cannot write into taken.txt"),
        ("synthetic --plot figure.gif", "--plot must end in"),
        ("synthetic --experiment-name a/b", "plain name"),
        ("tu --datasets MUTAG ABSENT", "Could not download"),
        ("tu --datasets ../MUTAG", "not a data set name"),
        ("tu --datasets MUTAG --max-graphs 3", "at least 4"),
        ("tu --datasets MUTAG --max-nodes-per-graph 2", "No graph has at most 2 nodes"),
        ("cluster --datasets MUTAG TOY", "TOY: The eligible graphs"),
        ("nodes --datasets cora --data-home empty", "Could not download"),
    ],
)
@pytest.mark.usefixtures("served")
def test_bad_input_gives_one_line_before_any_work(skgraph_command, monkeypatch, line, message):
    monkeypatch.setattr(methods, "tqdm", lambda *_, **__: pytest.fail("the work began"))
    write_tu(Path("tu_datasets/TOY"))
    Path("taken.txt").write_text("mine")
    code, out, err, results = skgraph_command(line)
    assert (code, out, results, Path("taken.txt").read_text()) == (2, "", [], "mine")
    assert err.startswith("skgraph: error: ")
    assert message in err
    assert len(err.splitlines()) == 1


def test_overwrite(skgraph_command):
    Path("taken.txt").write_text("mine")
    assert skgraph_command("synthetic --n-nodes 4 --output taken.txt --overwrite").code == 0
    assert "format_version" in Path("taken.txt").read_text()


def test_a_write_that_is_cut_short_changes_nothing(tmp_path):
    def write(file):
        file.write(b"half")
        raise KeyboardInterrupt

    (path := tmp_path / "result.json").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, write)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "whole")]


def test_an_interrupted_run_resumes_from_its_finished_rows(skgraph_command, data_home, monkeypatch):
    scored = []

    def score(row, *_):
        scored.append(row.model)
        if len(scored) == 2:
            raise KeyboardInterrupt
        return 50.0

    monkeypatch.setattr(nodes, "_score", score)
    line = "nodes --datasets texas --n-splits 1"
    assert skgraph_command(line).code == 130
    code, _, err, _ = skgraph_command(line)
    assert scored == ["GPR-GNN", "GPR-GNN, no edges", "GPR-GNN, no edges", "GCN-RW"]
    assert (code, err) == (0, "")  # No progress bar goes to a redirected stream.
    assert not list(Path().rglob(".unfinished*"))
    saved = [json.loads(path.read_text()) for path in Path().rglob("*.json")]
    assert [len(result["rows"]) for result in saved] == [3]


def test_the_stack_s_table(skgraph_command, data_home):
    code, *_, [result] = skgraph_command("nodes --tables stack --datasets wisconsin --n-splits 1")
    assert (code, result["rows"][0]["model"]) == (0, "Stacked GCN-RW")
    assert result["rows"][0]["mean"] > 75


def test_a_name_with_a_space_and_a_graph_without_nodes(skgraph_command, mutag_folder):
    folder = Path("tu_datasets/my graphs")
    folder.mkdir()
    for path in mutag_folder.glob("*.txt"):
        text = path.read_text() + "1\n" * path.name.endswith("graph_labels.txt")
        (folder / path.name.replace("MUTAG", "my graphs")).write_text(text)
    code, out, err, [result] = skgraph_command("tu --datasets 'my graphs' --methods mc_pooled")
    assert (code, max(result["indices"]) < 188) == (0, True)
    assert "no nodes" in out + err
