import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import awkward_learners
import varsort
from sweep_support import (
    SMALL,
    TESTS,
    assert_same_rows,
)
from varsort import benchmark, read_results
from varsort._evaluate.learners import as_learner
from varsort._sweep.identity import identify


def test_a_file_cut_anywhere_resumes(tmp_path):
    path = tmp_path / "r.csv"
    expected = benchmark(SMALL, output=path)
    whole = path.read_bytes()
    end_of_row = whole.index(b"\n", len(whole) // 2)
    with ThreadPoolExecutor(1) as executor:
        for size in 0, 17, whole.index(b"\n"), *range(end_of_row - 3, end_of_row + 3), len(whole):
            path.write_bytes(whole[:size])
            assert_same_rows(benchmark(SMALL, output=path, executor=executor), expected)
            assert path.read_bytes().startswith(whole[: whole.rfind(b"\n", 0, size) + 1])


def test_other_results_are_never_touched(tmp_path):
    path = tmp_path / "r.csv"
    grid = SMALL | {
        "learners": [
            {"name": "sortnregress", "label": "a"},
            partial(awkward_learners.slow, seconds=0),
        ]
    }
    benchmark(grid, output=path)
    before = path.read_bytes()
    for change in (
        {"n_samples": 61},
        {"seed": 1},
        {"time_limit": 5},
        {"learners": [{"name": "sortnregress", "label": "a", "refit": True}, grid["learners"][1]]},
        {"learners": [grid["learners"][0], partial(awkward_learners.slow, seconds=0.001)]},
    ):
        with pytest.raises(ValueError, match="would not make"):
            benchmark(grid | change, output=path)
        assert path.read_bytes() == before
    assert len(benchmark(grid | {"repetitions": 4}, output=path)) == 32
    assert path.read_bytes().startswith(before)
    path.write_text("my,notes")
    with pytest.raises(ValueError, match="not a results file"):
        benchmark(grid, output=path)
    assert path.read_text() == "my,notes"


def test_stored_results_open_whole_and_resume(tmp_path):
    path = shutil.copy(TESTS / "stored" / "results_v1.csv", tmp_path)
    stored, before = read_results(path), Path(path).read_bytes()
    assert stored.shape == pd.read_csv(path).shape == (24, 36)
    with pytest.warns(UserWarning, match="keeps 24 rows made with varsort 0.1.0"):
        assert_same_rows(benchmark(SMALL, output=path), stored)
    assert_same_rows(benchmark(SMALL), stored)
    assert Path(path).read_bytes() == before
    assert len(varsort.plot.benchmark(path, figure=Figure()).axes) == 4


def test_learners_that_differ_have_different_specs():
    def closure(settings):
        return lambda X: varsort.sortnregress(X, **settings)

    def run(X, method):
        return method(X)

    mask = pd.DataFrame(np.tri(150, dtype=bool))
    entries = [
        *({"name": "sortnregress", "order": order} for order in (range(8), range(7, -1, -1))),
        *(
            {"name": "notears", "forbidden": given}
            for given in (mask, mask.T, mask.to_numpy(), mask.T.to_numpy())
        ),
        *(partial(run, method=method) for method in (varsort.notears, varsort.golem)),
        *(closure({"order": order}) for order in ("r2", "-r2")),
    ]
    specs = [identify(as_learner(entry)).spec for entry in entries]
    assert len(set(specs)) == len(entries)
    assert specs == [identify(as_learner(entry)).spec for entry in entries]
    assert max(map(len, specs)) < 300
