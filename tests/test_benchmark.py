import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from matplotlib.figure import Figure

import awkward_learners
import varsort
from varsort import benchmark, read_results
from varsort._cli import main
from varsort._evaluate.learners import LEARNERS, as_learner
from varsort._sweep.identity import identify

TESTS = Path(__file__).parent
SMALL = {
    "n_nodes": [6, 9],
    "n_samples": 60,
    "repetitions": 3,
    "learners": ["sortnregress", "random"],
}
SLOW_GRID = """
n_nodes = 6
n_samples = 30
repetitions = 30
learners = ["random", "awkward_learners:slow"]
"""


def assert_same_rows(one, other):
    tidy = (
        rows.drop(columns=["seconds", "version"]).sort_values("run_id", ignore_index=True)
        for rows in (one, other)
    )
    pd.testing.assert_frame_equal(*tidy)


def test_a_row_can_be_made_again_from_its_columns():
    results = benchmark(
        SMALL | {"noise_std": (0.5, 2), "kind": ["er", "chain"], "learners": "sortnregress"}
    )
    assert len(results) == 24
    assert results.seed.nunique() == 12
    for row in results.itertuples():
        X, truth = varsort.simulate(
            row.n_nodes, 60, kind=row.kind, noise_std=(0.5, 2), seed=row.seed
        )
        X = varsort.standardize(X) if row.data == "standardized" else X
        expected = varsort.compare(truth, varsort.sortnregress(X, seed=row.seed))
        assert (row.shd, row.shd_cpdag, row.sid, row.status) == (
            expected.shd,
            expected.shd_cpdag,
            expected.sid,
            "ok",
        )
        assert (row.varsortability, row.r2_sortability) == (
            varsort.varsortability(X, truth),
            varsort.r2_sortability(X, truth),
        )


def test_rows_depend_on_neither_workers_nor_the_rest_of_the_grid():
    expected = benchmark(SMALL, n_jobs=1)
    with (
        ThreadPoolExecutor(3) as threads,
        ProcessPoolExecutor(2, get_context("spawn")) as processes,
    ):
        for executor in threads, processes:
            assert_same_rows(benchmark(SMALL, executor=executor), expected)
        drawing = SMALL | {"learners": "awkward_learners:from_global_state"}
        assert_same_rows(benchmark(drawing, executor=processes), benchmark(drawing))
    learners = ["awkward_learners:from_global_state", "random", "sortnregress"]
    larger = SMALL | {
        "n_nodes": [12, 9, 6],
        "edges_per_node": [1, 2.0],
        "repetitions": 4,
        "learners": learners,
    }
    rows = benchmark(larger, n_jobs=2)
    assert_same_rows(rows[rows.run_id.isin(expected.run_id)], expected)
    assert_same_rows(benchmark(larger, n_jobs=1), rows)


FAILING = {
    "n_nodes": 6,
    "repetitions": 2,
    "data": "raw",
    "time_limit": 1,
    "learners": {
        "error": "awkward_learners:raises",
        "crashed": "awkward_learners:crashes",
        "timeout": {"name": "awkward_learners:slow", "seconds": 600},
        "ok": "awkward_learners:on_one_thread",
    },
}


def test_failures_become_rows(tmp_path, capfd):
    results = benchmark(FAILING, output=tmp_path / "r.csv")
    assert list(results.status) == list(results.learner)
    assert results.varsortability.notna().all()
    assert list(results.message[:3]) == [
        "RuntimeError: =1+1\\nsecond line",
        "the process ended with signal 11 (Segmentation fault)",
        "stopped after 1 s",
    ]
    assert capfd.readouterr().out == ""
    assert len(pd.read_csv(tmp_path / "r.csv")) == 8
    assert list(varsort.summarize(results).ok) == [0, 0, 0, 2]


def test_what_is_undefined_is_empty():
    learners = {
        "=partly": lambda X: varsort.cpdag(np.eye(6, k=1)),
        "cyclic": lambda X: 1 - np.eye(6),
        "short": {"name": "notears", "max_iter": 1},
    }
    results = benchmark(
        {
            "n_nodes": 6,
            "n_samples": 5,
            "edges_per_node": [0, 2],
            "repetitions": 1,
            "learners": learners,
        }
    )
    assert (results.status == "ok").all()
    assert results[["shd", "shd_cpdag"]].notna().all(axis=None)
    assert list(results.sid.isna()) == list(results.learner != "short")
    assert list(results.varsortability.isna()) == list(results.edges_per_node == 0)
    assert results.r2_sortability.isna().all()
    assert results.message.iloc[-1].startswith("ConvergenceWarning")
    assert results.learner[0] == "=partly"
    overflowing = benchmark({"kind": "chain", "n_nodes": 9000, "n_samples": 5, "repetitions": 1})
    assert overflowing.message.str.contains("overflow").all()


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


def workers_of(pid):
    return [one for one in psutil.Process(pid).children(True) if "--pipe" in one.cmdline()]


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


def has_rows(path, count):
    return lambda: path.exists() and path.read_bytes().count(b"\n") > count


def start(stack, *arguments, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), *sys.path])}
    process = stack.enter_context(
        subprocess.Popen([sys.executable, "-m", *map(str, arguments)], env=environment, **options)
    )
    stack.callback(process.kill)
    return process


@pytest.fixture(scope="module")
def slow_grid(tmp_path_factory):
    path = tmp_path_factory.mktemp("grid") / "grid.toml"
    path.write_text(SLOW_GRID)
    return path, benchmark(path)


@pytest.mark.parametrize("mishap", ["ctrl-c", "kill", "full disk"])
def test_the_same_command_resumes(tmp_path, slow_grid, ctrl_c, mishap):
    (grid, expected), path = slow_grid, tmp_path / "r.csv"
    command = ["benchmark", str(grid), "--output", str(path), "--jobs", "2"]
    limit = (
        partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, 5000))
        if mishap == "full disk"
        else None
    )
    with ExitStack() as stack:
        process = start(
            stack, "varsort", *command, preexec_fn=limit, stderr=subprocess.PIPE, text=True
        )
        wait_for(has_rows(path, 5))
        if mishap != "full disk":
            process.send_signal(signal.SIGSTOP)
            with pytest.raises(ValueError, match="another benchmark"):
                benchmark(grid, output=path)
            process.send_signal(signal.SIGINT if mishap == "ctrl-c" else signal.SIGKILL)
            process.send_signal(signal.SIGCONT)
        # The children share this pipe, so its end also shows that none was left behind.
        complaint = process.stderr.read()
        assert process.wait() == {"ctrl-c": 130, "kill": -9, "full disk": 1}[mishap]
    assert "Traceback" not in complaint
    saved = read_results(path)
    assert 0 < len(saved) < len(expected)
    assert main(command) == 0
    assert_same_rows(read_results(path), expected)
    assert list(read_results(path).seconds[: len(saved)]) == list(saved.seconds)


def test_on_dask_with_a_worker_killed(tmp_path, slow_grid):
    from distributed import Client

    (grid, expected), path, address = slow_grid, tmp_path / "r.csv", tmp_path / "scheduler.json"
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        address,
    ]
    with ExitStack() as stack:
        start(stack, "dask", "scheduler", "--port", 0, *local)
        workers = [
            start(stack, "dask", "worker", "--nthreads", 1, "--no-nanny", *local) for _ in "ab"
        ]
        client = stack.enter_context(Client(scheduler_file=str(address)))
        client.wait_for_workers(2)
        sweep = start(
            stack, "varsort", "benchmark", grid, "-o", path, "--scheduler", client.scheduler.address
        )
        wait_for(has_rows(path, 10))
        workers[0].kill()
        assert not has_rows(path, len(expected))()
        assert sweep.wait() == 0
        assert_same_rows(read_results(path), expected)
        failures = benchmark(FAILING, executor=client.get_executor())
        assert list(failures.status) == list(failures.learner)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ({"nodes": 5}, "'n_nodes'"),
        ({"n_nodes": [9, 3]}, "at most 3"),
        ({"n_nodes": []}, "empty"),
        ({"noise": ["gauss", "normal"]}, "'normal'"),
        ({"noise_std": [0.5, 2]}, "a range or two levels"),
        ({"mechanism": ["linear", "gp"], "scaling": ["raw", "dao"]}, "does not apply"),
        ({"blocks": [{"learners": []}]}, "a block's key"),
        ({"repetitions": 0}, "repetitions"),
        ({"learners": ["notaers"]}, "'notears'"),
        ({"learners": ["random", "random"]}, "label"),
        ({"learners": [{"name": "notears", "lambda": 0}]}, "lambda"),
        ({"learners": [{"name": "golem", "n_steps": -1}]}, "n_steps"),
        ({"learners": [{"name": "pc", "alfa": 0.1}]}, "alpha"),
        ({"learners": [{"name": "notears", "forbidden": [[0, 7]]}]}, "names 7"),
        ({"learners": [{"name": "sortnregress", "order": [0, 1]}]}, "2 names for"),
        ({"learners": [{"name": "notears", "loss_type": "logistic"}]}, "needs mechanism"),
        ({"learners": ["awkward_learners:absent"]}, "cannot load"),
        ({"learners": [{"name": "awkward_learners:slow", "minutes": 1}]}, "minutes"),
    ],
)
def test_mistakes_are_reported_before_any_work(tmp_path, mistake, words):
    with pytest.raises((ValueError, TypeError), match=words):
        benchmark(SMALL | mistake, output=tmp_path / "r.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name, entry in LEARNERS.items() if entry.wraps])
def test_each_adapter_orients_a_collider_the_right_way(name):
    adapter, module = LEARNERS[name].function, LEARNERS[name].wraps.partition(":")[0]
    pytest.importorskip(module)
    truth = varsort.Graph.from_edges([(0, 2), (1, 2), (2, 3), (4, 5)], 6)
    X = varsort.linear_model(truth, noise="uniform").sample(2000, seed=0)
    options = {"alpha": 0.001} if name == "pc" else {}
    assert (
        varsort.shd(
            truth if name in ("direct_lingam", "dagma") else varsort.cpdag(truth),
            adapter(X, **options),
        )
        == 0
    )
    grid = {
        "n_nodes": 5,
        "edges_per_node": 1,
        "repetitions": 1,
        "data": "raw",
        "learners": [{"name": name, **options}],
    }
    assert list(benchmark(grid).status) == ["ok"]


def test_reproduce_writes_tables_and_figures(tmp_path, capsys):
    parts = ["tables", "learners", "chains", "greedy", "scalings", "sizes"]
    assert (
        main(
            ["reproduce", *parts, "-o", str(tmp_path), "--repetitions", "1", "--max-nodes", "1000"]
        )
        == 0
    )
    assert "0.71 (0.46 to 0.87)" in capsys.readouterr().out
    for part in parts:
        assert (tmp_path / f"{part}.png").read_bytes().startswith(b"\x89PNG")
        assert "|" in (tmp_path / f"{part}.md").read_text()
    shd = read_results(tmp_path / "learners.csv").groupby(["learner", "data"]).shd.mean().unstack()
    assert (shd.standardized > 2 * shd.raw).drop("random order").all()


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


def test_a_learners_own_seed_and_cpdag_matrix_are_respected():
    def learn(X, seed=0, expected=None):
        np.random.RandomState(seed)
        assert expected in (None, seed)
        return varsort.cpdag(varsort.sortnregress(X))

    learners = {
        "marked": partial(learn, seed=7, expected=7),
        "matrix": lambda X, seed: learn(X, seed).to_numpy(),
    }
    results = benchmark({"kind": "chain", "n_nodes": 8, "data": "raw", "learners": learners})
    assert (results.status == "ok").all()
    assert list(results.shd_cpdag[::2]) == list(results.shd_cpdag[1::2])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux kills a child that holds the GIL")
def test_no_worker_outlives_a_killed_sweep(tmp_path):
    (tmp_path / "g.toml").write_text('learners = ["awkward_learners:holds_the_gil"]')
    with ExitStack() as stack:
        command = "varsort", "benchmark", tmp_path / "g.toml", "-o", tmp_path / "r.csv", "--jobs", 1
        process = start(stack, *command, stderr=subprocess.PIPE)
        assert process.stderr.readline() == b"holding\n"
        process.kill()
        process.communicate(timeout=30)


def test_an_unwatched_batch_survives_its_worker_being_killed():
    def kill_once(done):
        if done > 0.2 and not killed:
            killed.extend(workers_of(os.getpid()))
            for one in killed:
                one.kill()

    killed, grid = [], SMALL | {"repetitions": 1500}
    results = benchmark(grid, n_jobs=1, progress=kill_once)
    assert killed
    assert_same_rows(results, benchmark(grid))
