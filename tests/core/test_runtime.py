import _thread
import os
import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import varsort
from sweep_support import posix_only


@cache
def data(d, n, density=2):
    return varsort.simulate(d, n, edges_per_node=density, seed=0)


def dense_sortability(d, measure="path_lengths", **run):
    return varsort.sortability(
        np.sin(np.arange(d)), varsort.random_dag(d, 40, seed=0), measure=measure, **run
    )


THREADED = {
    "sample": lambda **run: varsort.simulate(300, 5000, seed=0, **run)[0],
    "standardize": lambda **run: varsort.standardize(data(30, 100_000)[0], **run),
    "tall": lambda **run: varsort.sortnregress(data(30, 100_000)[0], **run),
    "wide": lambda **run: varsort.sortnregress(data(800, 1100)[0], **run),
    "screened": lambda **run: varsort.sortnregress(data(300, 100)[0], **run),
    "qr": lambda **run: varsort.sortnregress(data(600, 800, 6)[0], **run),
    "notears": lambda **run: varsort.notears(
        varsort.standardize(data(260, 500, 1)[0]), h_tol=0.01, **run
    ),
    "logistic": lambda **run: varsort.notears(data(8, 100_000)[0] > 0, loss_type="logistic", **run),
    "golem": lambda **run: varsort.golem(data(300, 100)[0], n_steps=5, w_threshold=0, **run),
    "greedy": lambda **run: varsort.greedy_search(data(800, 1100)[0], seed=0, **run),
    "cev": lambda **run: varsort.cev_sortability(*data(2000, 100), **run),
    "iscm": lambda **run: varsort.simulate(6, 2000, mechanism="gp", scaling="iscm", seed=0, **run)[
        0
    ],
    "sid": lambda **run: varsort.sid(data(2000, 100)[1], varsort.random_dag(2000, seed=1), **run),
    "chains": lambda **run: varsort.chains.expected_varsortability(10, seed=0, **run),
    "walk": lambda **run: varsort.varsortability(*data(30_000, 10), **run),
    "sweep": lambda **run: dense_sortability(600, **run),
    "all paths": lambda **run: dense_sortability(600, "all_paths", **run),
}

# Each of these runs for far longer than a test waits.
ENDLESS = {
    "sortnregress": lambda **run: varsort.sortnregress(data(2500, 3000)[0], full_path=True, **run),
    "sortability": lambda **run: dense_sortability(60_000, **run),
    "notears": lambda **run: varsort.notears(data(800, 1100)[0], **run),
    "golem": lambda **run: varsort.golem(data(300, 100)[0], **run),
    "dagma": lambda **run: varsort.dagma(data(300, 100)[0], **run),
    "wide sortnregress": lambda **run: varsort.sortnregress(data(100_000, 50)[0], **run),
    "greedy": lambda **run: varsort.greedy_search(data(1500, 2000, 8)[0], **run),
    "gp": lambda **run: varsort.simulate(200, 50_000, edges_per_node=40, mechanism="gp-add", **run),
    "iscm": lambda **run: varsort.random_model(
        varsort.random_dag(30_000, 20), scaling="iscm", **run
    ),
    "sid": lambda **run: varsort.sid(*(varsort.random_dag(200_000, 4) for _ in "ab"), **run),
    "chains": lambda **run: varsort.chains.expected_varsortability(100, n_repetitions=10**9, **run),
}


@pytest.mark.parametrize("name", THREADED)
@pytest.mark.slow
def test_threads_change_no_bit(name):
    assert_array_equal(
        np.asarray(THREADED[name](n_threads=1)), np.asarray(THREADED[name](n_threads=3))
    )


@pytest.mark.parametrize("n_threads", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
@pytest.mark.slow
def test_ctrl_c_stops_the_core(name, n_threads, ctrl_c):
    seen = []

    # The signal comes once the core is at work, and `seen.append` runs no Python that could raise.
    def interrupt():
        while not seen:
            threading.Event().wait(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name](n_threads=n_threads, progress=seen.append)
    assert seen[-1] < 0.9


@pytest.mark.slow
def test_progress_rises_to_one(capsys):
    seen = []
    dense_sortability(15_000, progress=seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] < seen[-1] == 1
    dense_sortability(100, progress=True)
    printed = capsys.readouterr()
    assert not printed.out
    assert "%" in printed.err


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=120
    )


@posix_only
def test_threads_work_after_fork():
    code = """if True:
        import os, varsort
        X, _ = varsort.simulate(400, 1000, seed=0)
        before = varsort.sortnregress(X, n_threads=2)
        if os.fork() == 0:
            os._exit(7 if varsort.sortnregress(X, n_threads=2) == before else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))"""
    assert run_python(code).stdout == "7\n"


def test_the_core_functions_load_only_numpy():
    code = """if True:
        import sys, numpy
        before = set(sys.modules)
        import varsort
        varsort.sortnregress(varsort.simulate(5, 9)[0])
        loaded = {name.split(".")[0] for name in set(sys.modules) - before}
        print(*loaded - sys.stdlib_module_names)"""
    assert set(run_python(code).stdout.split()) - {"numpy"} == {"varsort"}


def test_the_instruction_set_can_be_chosen():
    code = "import varsort; print(varsort.instruction_set())"
    assert run_python(code, VARSORT_ISA="baseline").stdout == "baseline\n"
    assert "must be one of baseline" in run_python(code, VARSORT_ISA="mmx").stderr
    assert varsort.instruction_set() == os.environ.get(
        "VARSORT_ISA", varsort._probe.supported()[-1]
    )


def test_the_default_thread_count_follows_omp_num_threads():
    code = "from varsort import _core; print(_core.default_thread_count())"
    assert run_python(code, OMP_NUM_THREADS="5").stdout == "5\n"


@pytest.mark.slow
def test_calls_from_many_threads():
    X, truth = data(40, 300)
    model, covariance = varsort.linear_model(truth), varsort.Covariance(np.cov(X.T), 300)

    def work(seed):
        report = varsort.audit(X, truth, seed=seed % 3, notears=False, n_threads=2)
        with pytest.raises(ValueError, match="'b'"):
            varsort.Graph(np.diag([0, 1]), ["a", "b"])
        return (
            report.to_json(),
            varsort.sortnregress(covariance),
            model.sample(2000, seed=seed % 3).tobytes(),
        )

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(work, range(60))) == [work(seed) for seed in range(3)] * 20


def test_an_audit_pickles():
    report = varsort.audit(*data(8, 300))
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize("work", ["varsort.golem(X)", "while True: varsort.sortnregress(X)"])
@pytest.mark.slow
def test_python_may_exit_while_a_daemon_thread_is_in_the_core(work):
    code = f"""if True:
        import threading, time, varsort
        X, _ = varsort.simulate(200, 1000)
        def work():
            {work}
        class SlowExit:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        time.slow = SlowExit()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.2)"""
    finished = run_python(code)
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    "call",
    [
        "varsort.simulate(10**5, 10**4)",
        "varsort.random_dag(10**8)",
        "varsort.relatives_sortability(wide, graph)",
        "varsort.dagma(wide[:, :5000])",
        "varsort.notears(wide[:, :5000])",
        "varsort.golem(wide[:, :5000])",
        "varsort.greedy_search(wide[:, :10000])",
        "varsort.linear_model(graph).covariance()",
        "graph.to_numpy()",
    ],
)
@pytest.mark.slow
def test_a_memory_cap_gives_a_refusal_with_the_size(call):
    code = f"""if True:
        import resource, varsort
        wide, graph = varsort.simulate(30_000, 20, seed=0)
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
        {call}"""
    assert re.search(
        r"MemoryError: .* needs [\d.]+ GB", run_python(code, OMP_NUM_THREADS="1").stderr
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.slow
def test_under_a_memory_cap_an_audit_gives_what_it_can():
    code = """if True:
        import resource, varsort
        wide, graph = varsort.simulate(10_000, 20, edges_per_node=1, seed=0)
        resource.setrlimit(resource.RLIMIT_AS, (8 * 10**8, 8 * 10**8))
        report = varsort.audit(wide, graph)
        note = report.findings["relatives"].note
        print(report.gameable, varsort.sortnregress(wide).is_dag(), note)"""
    assert re.match(r"True True .* needs [\d.]+ GB", run_python(code, OMP_NUM_THREADS="1").stdout)
