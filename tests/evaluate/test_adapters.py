import pytest

import varsort
from varsort import benchmark
from varsort._evaluate.learners import LEARNERS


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
