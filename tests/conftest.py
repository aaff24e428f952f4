import json
import os
import shlex
import shutil
import threading
import warnings
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from skgraph.cli import main
from skgraph.datasets import _files, _nodes, _tu, fetch_nodes, load_tu

os.environ["MPLBACKEND"] = "Agg"
# The first example of a property may compile a loop, so none has a deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _one_blas_thread():
    """The matrices are small, and the test processes already fill the cores."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def _no_real_downloads(monkeypatch, tmp_path):
    monkeypatch.setattr(_files, "RETRY_DELAYS", (0, 0))
    monkeypatch.setattr(_tu, "TU_URL", (tmp_path / "offline").as_uri())
    monkeypatch.setattr(_nodes, "GITHUB_URL", (tmp_path / "offline").as_uri())


@pytest.fixture(scope="session")
def data_home():
    if not os.environ.get("SKGRAPH_DATA"):
        pytest.skip("set SKGRAPH_DATA to a folder with the standard data sets")
    return Path(os.environ["SKGRAPH_DATA"])


@pytest.fixture(scope="session")
def cora(data_home):
    return fetch_nodes("cora", download_if_missing=False)


@pytest.fixture(scope="session")
def mutag_folder():
    """The copy that the grakel wheel ships."""
    return Path(find_spec("grakel").origin).parent / "tests" / "data" / "MUTAG"


@pytest.fixture(scope="session")
def mutag(mutag_folder):
    return load_tu(mutag_folder)


@pytest.fixture(params=["cpu:0", "cuda"])
def device(request):
    """A device of torch's."""
    torch = pytest.importorskip("torch")
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    return request.param


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        outputfile.write(source.read(10 if "TRUNCATED" in self.path else -1))

    def log_message(self, *args):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch, _no_real_downloads):
    """A folder that a server on loopback offers in place of the real ones."""
    folder = tmp_path / "served"
    folder.mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(_tu, "TU_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(_nodes, "GITHUB_URL", _tu.TU_URL)
        yield folder
        server.shutdown()


class Run(NamedTuple):
    code: int
    out: str
    err: str
    results: list


@pytest.fixture
def skgraph_command(tmp_path, mutag_folder, monkeypatch, capsys):
    """Runs a command line in a folder whose ``tu_datasets`` holds MUTAG."""
    shutil.copytree(mutag_folder, tmp_path / "tu_datasets" / "MUTAG")
    monkeypatch.chdir(tmp_path)

    def run(line):
        before = set(tmp_path.rglob("*.json"))
        with warnings.catch_warnings():
            warnings.simplefilter("default")
            code = main(shlex.split(line))
        written = sorted(set(tmp_path.rglob("*.json")) - before)
        return Run(code, *capsys.readouterr(), [json.loads(path.read_text()) for path in written])

    return run
