import numpy as np
import pytest
from numpy.testing import assert_array_equal

from skgraph.kernels._common import _vocabulary


@pytest.mark.parametrize("n_threads", [1, 2, 7])
@pytest.mark.parametrize("largest", [0, 2**40, 2**64 - 1])
def test_the_vocabulary_is_the_sorted_set_of_words(n_threads, largest, monkeypatch):
    monkeypatch.setattr(_vocabulary, "count_threads", lambda n_jobs: n_threads)
    rng = np.random.default_rng(0)
    pool = rng.integers(largest, size=1000, dtype=np.uint64, endpoint=True)
    pool[:2] = 0, largest
    words = rng.choice(pool, 2 * _vocabulary.WORDS_PER_TASK)
    assert_array_equal(_vocabulary.distinct(words, n_threads), np.unique(words))
