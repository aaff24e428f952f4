"""Ctrl-C comes out of compiled code as KeyboardInterrupt."""

import sys

import pytest
from samples import run_python

CODE = """
import random, signal, sys
from skgraph import *
from skgraph.datasets import make_csbm, make_graphs

graphs, nodes = (make_graphs(30, 30, random_state=0),), make_csbm(1000, random_state=0)
model = eval(sys.argv[1])
data = nodes if hasattr(model, "predict") else graphs
work = getattr(model, "fit_transform", model.fit)
work(*data)
signal.signal(signal.SIGALRM, signal.default_int_handler)
random.seed(0)
endings = set()
for _ in range(25):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(0.001, 0.03), 0.5)
        while True:
            work(*data)
    except BaseException as error:
        signal.setitimer(signal.ITIMER_REAL, 0)
        endings.add(type(error).__name__)
print(*endings)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no interval timer")
@pytest.mark.parametrize(
    "model",
    [
        "MCRWKernel(5000)",
        "MCRWKernel(5000, sampling='shared')",
        "GVoysKernel()",
        "RandomWalkKernel(solver='fixed_point', transition='adjacency', decay=0.01)",
        "WalkProfileKernel()",
        "StackedGCNRWClassifier(50)",
    ],
)
def test_an_interrupt_stays_one(model):
    assert run_python(CODE, model) == "KeyboardInterrupt"
