import errno
import os
import shutil
import subprocess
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
    posix_only,
)
from varsort import benchmark, read_results
from varsort._evaluate.learners import as_learner
from varsort._evaluate.sources import SETTINGS, Setting, Simulation
from varsort._sweep.identity import identify

pytestmark = pytest.mark.slow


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
    assert pd.read_csv(path).shape == (24, 36)
    assert len(stored) == 24
    newer = list(set(stored) - set(pd.read_csv(path)))
    assert set(stored) > set(pd.read_csv(path))
    assert stored.ancestor_aid.isna().all()
    with pytest.warns(UserWarning, match="keeps 24 rows made with varsort 0.1.0"):
        assert_same_rows(benchmark(SMALL, output=path), stored)
    assert_same_rows(benchmark(SMALL).drop(columns=newer), stored.drop(columns=newer))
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


def test_stored_rows_of_a_users_learner_are_run_again_and_kept_aside(tmp_path):
    grid = {
        "n_nodes": 6,
        "n_samples": 60,
        "repetitions": 2,
        "kind": ["er", "chain"],
        "noise_std": (0.5, 2),
        "time_limit": 30,
        "sortabilities": ["varsortability", "cev_sortability"],
        "learners": [
            {"name": "notears", "lambda1": 0, "forbidden": [[0, 1]]},
            varsort.greedy_search,
            "awkward_learners:nothing",
        ],
    }
    path = shutil.copy(TESTS / "stored" / "own_learner_v1.csv", tmp_path)
    stored = read_results(path)
    with pytest.warns(UserWarning, match="4 rows are run again|keeps 8 rows made with"):
        results = benchmark(grid, output=path)
    assert len(results) == 24
    assert (results.version == "0.1.0").sum() == 8
    assert set(results.seed) > set(stored.seed)
    aside = read_results(tmp_path / "own_learner_v1.replaced.csv")
    is_users = stored.learner == "awkward_learners:nothing"
    assert list(aside.seconds) == list(stored.seconds[is_users])
    assert set(results.run_id[results.version == "0.1.0"]) == set(stored.run_id[~is_users])

    shutil.copy(TESTS / "stored" / "own_learner_v1.csv", tmp_path)
    assert set(benchmark(grid, output=path, stale="keep").seconds) > set(stored.seconds)


def test_rows_of_other_versions_are_said_or_run_again(tmp_path):
    path, grid = tmp_path / "r.csv", SMALL | {"learners": ["random", "awkward_learners:nothing"]}
    expected = benchmark(grid, output=path)
    # Two runs can take the same time, so the stored rows get one that no run here does.
    edited = pd.read_csv(path, dtype=str).assign(seconds=1000)
    edited["version"] = edited.version.str.replace(f"numpy {np.__version__}", "numpy 1.0")
    edited.to_csv(path, index=False)
    with pytest.warns(UserWarning, match=r"keeps 12 rows made with numpy 1.0 \(now"):
        benchmark(grid, output=path)
    results = benchmark(grid, output=path, stale="rerun")
    assert list(results.version) == list(expected.version)
    assert list(results.seconds == 1000) == list(results.learner == "random")


def test_columns_are_read_by_name(tmp_path):
    path = tmp_path / "r.csv"
    benchmark(SMALL, output=path)
    edited = (
        pd.read_csv(path, dtype=str)
        .drop(columns=["sid", "scaling"])
        .iloc[:, ::-1]
        .assign(remark="mine")
    )
    edited.to_csv(path, index=False)
    assert set(read_results(path).scaling) == {"raw"}
    larger = SMALL | {"repetitions": 4}
    results = benchmark(larger, output=path)
    assert (
        list(results.sid.isna()) == list(results.remark == "mine") == list(results.repetition < 3)
    )
    expected = benchmark(larger).drop(columns="sid")
    assert_same_rows(results[expected.columns], expected)


def test_a_new_setting_changes_no_seed_until_it_is_used(monkeypatch):
    before = Simulation({"n_nodes": 6}).seed_of(0)
    monkeypatch.setitem(SETTINGS, "signs", Setting(None, lambda _, value: value, True))
    assert Simulation({"n_nodes": 6}).seed_of(0) == before
    positive = Simulation({"n_nodes": 6, "signs": "positive"})
    assert positive.seed_of(0) != before
    assert positive.load(0).truth.to_matrix().min() == 0


def test_doubled_lines_and_headers_count_once(tmp_path):
    path = tmp_path / "r.csv"
    expected = benchmark(SMALL, output=path)
    path.write_text(2 * path.read_text())
    assert_same_rows(read_results(path), expected)
    assert_same_rows(benchmark(SMALL, output=path), expected)


@pytest.mark.parametrize("edit", ["sed -i 2d r.csv", "rm r.csv", "truncate -s -9 r.csv"])
@posix_only
def test_no_row_is_lost_to_an_edit_while_the_sweep_runs(tmp_path, edit):
    def meddle(done):
        if done > 0.2 and not edits:
            edits.append(subprocess.run(edit.split(), cwd=tmp_path, check=True))

    edits = []
    results = benchmark(SMALL, output=tmp_path / "r.csv", progress=meddle)
    assert edits
    assert_same_rows(read_results(tmp_path / "r.csv"), results)
    assert_same_rows(results, benchmark(SMALL))


@posix_only
@pytest.mark.parametrize("refusal", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_flock_still_keeps_two_sweeps_apart(tmp_path, monkeypatch, refusal):
    def refuse(*_):
        raise OSError(refusal, os.strerror(refusal))

    def intrude(_):
        with ThreadPoolExecutor(1) as other, pytest.raises(ValueError, match="another benchmark"):
            other.submit(benchmark, SMALL, output=path).result()

    monkeypatch.setattr("fcntl.flock", refuse)
    path = tmp_path / "r.csv"
    assert len(benchmark(SMALL | {"repetitions": 1}, output=path, progress=intrude)) == 8
    assert list(tmp_path.iterdir()) == [path]
