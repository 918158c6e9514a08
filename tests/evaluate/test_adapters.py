import pytest

import varsort
from varsort import benchmark
from varsort._evaluate.learners import LEARNERS
from varsort._report.sweep_tables import summary_table


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name, entry in LEARNERS.items() if entry.wraps])
@pytest.mark.slow
def test_each_adapter_orients_a_collider_the_right_way(name):
    adapter, module = LEARNERS[name].function, LEARNERS[name].wraps.partition(":")[0]
    pytest.importorskip(module)
    truth = varsort.Graph.from_edges([(0, 2), (1, 2), (2, 3), (4, 5)], 6)
    X = varsort.linear_model(truth, noise="uniform").sample(2000, seed=0)
    options = {"alpha": 0.001} if name == "pc" else {}
    assert (
        varsort.shd(
            truth if name == "direct_lingam" else varsort.cpdag(truth),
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


def run_once(learner, **settings):
    grid = {"n_nodes": 4, "edges_per_node": 1, "n_samples": 80, "repetitions": 1, "data": "raw"}
    return benchmark(grid | settings | {"learners": learner})


@pytest.mark.slow
def test_pc_hands_options_to_its_test():
    kernels = [
        {"name": "pc", "indep_test": "kci", "kernelX": name} for name in ("Linear", "Nonsense")
    ]
    rows = run_once(kernels)
    assert list(rows.status) == ["ok", "error"]
    assert "kernel" in rows.message[1]
    with pytest.raises(TypeError, match="got kernelX"):
        run_once({"name": "pc", "kernelX": "Linear"})


def test_dagma_takes_edges_as_toml_gives_them():
    every_edge = [[i, j] for i in range(4) for j in range(4) if i != j]
    quick = {"name": "dagma", "warm_iter": 3e3, "s": [1.0, 0.9], "max_iter": 3000}
    rows = run_once([quick, quick | {"exclude_edges": every_edge}])
    assert rows.n_estimated_edges[0] > 0 == rows.n_estimated_edges[1]


def test_flop_is_marked_as_unseeded():
    rows = run_once(["flop", "random"])
    assert list(varsort.summarize(rows).unseeded) == [True, False]
    assert "flop (unseeded)" in summary_table(rows).terminal()
    report = varsort.audit(*varsort.simulate(5, 80, seed=0), learners="flop", notears=False)
    assert report.result("flop").note.startswith("unseeded")
