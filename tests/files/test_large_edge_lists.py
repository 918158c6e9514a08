"""A large file takes another way to its graph than a small one, and must reach the same."""

import numpy as np
import pytest

import varsort
from varsort._files import body

NAMINGS = {
    "short": lambda i: f"v{i}",
    "alike in their first and last bytes": lambda i: f"{'ab'[i % 2]}_a_long_stem_{i}_and_its_end",
    "each the start of the next": lambda i: "x" * (i + 1),
    "not ASCII": lambda i: f"{'éz名A'[i % 4]} {i}",
    "numbers": lambda i: 3 * i,
    "sparse numbers": lambda i: 10**6 * i,
}


@pytest.mark.parametrize("naming", NAMINGS.values(), ids=NAMINGS)
@pytest.mark.parametrize("is_weighted", [True, False])
def test_both_readers_give_one_graph(tmp_path, monkeypatch, naming, is_weighted):
    model = varsort.random_model(varsort.random_dag(1500, seed=0), seed=0)
    edges = [(naming(i), naming(j), w)[: 2 + is_weighted] for i, j, w in model.graph.edges()]
    rows = [edges[i] for i in np.random.default_rng(0).permutation(len(edges))]
    header = ("source", "target", "weight")[: 2 + is_weighted]
    path = tmp_path / "graph.csv"
    path.write_text("\n".join(",".join(map(str, row)) for row in [header, *rows]), "utf-8")
    graphs = []
    for limit, unused in (0, "_by_rows"), (10**9, "_by_arrow"):
        with monkeypatch.context() as patch:
            patch.setattr(body, "LARGE_BYTES", limit)
            patch.delattr(body, unused)
            graphs.append(varsort.read_graph(path))
    assert graphs[0].names == graphs[1].names
    assert graphs[0].edges() == graphs[1].edges()
    assert set(graphs[0].edges()) == {(*edge, 1.0)[:3] for edge in edges}
