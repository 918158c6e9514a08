"""What varsort writes, it reads back equal."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from varsort import Graph, read_data, read_graph, write_data, write_graph

pytestmark = pytest.mark.slow

AWKWARD = [
    "", " ", "x", "X", "id", "ID", "index", "row", "Unnamed: 0", "#", "# a", "//", "NA",
    "nan", "inf",
    "true", "0", "1", "2", "007", "400.5", "1,5", "1e3", "-1", "source", "target", "weight", "V1",
    "V2", "n0", "n1", "a", "A", "a b", " a", "a;b", "a\tb", "a|b", "a\nb", 'a"b', "'a", "'1", "=a",
    "a -> b", "{a}", "[a]", "dag{", "Total", "Graph Nodes:", "größe", "名", "sep=;", "<html>",
]  # fmt: skip
TEXT = st.sampled_from(AWKWARD) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), max_size=4
)
NAMES = (
    st.lists(TEXT, min_size=1, max_size=5, unique=True)
    | st.lists(st.integers(0, 9000), min_size=1, max_size=5, unique=True)
    | st.integers(1, 8).map(lambda count: list(range(count)))
)
VALUES = st.sampled_from([0, 1, 2, -1, 1.234, 12.5, 987]) | st.floats(
    allow_nan=False, allow_infinity=False
)
SEEDED = settings(derandomize=True, database=None, max_examples=300, deadline=None)


@st.composite
def frames(draw):
    names, n = draw(NAMES), draw(st.sampled_from([1, 2, 3, 6, 25]))
    counts = st.sampled_from([np.arange(n), np.arange(n) + 1, np.r_[2, np.arange(n - 1) % 2]])
    columns = [draw(counts | st.lists(VALUES, min_size=n, max_size=n)) for _ in names]
    return pd.DataFrame(np.array(columns, float).T, columns=names)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet"])
@SEEDED
@given(frames())
@example(pd.DataFrame({"a -> b": [0.0]}))
def test_data(suffix, frame):
    with tempfile.TemporaryDirectory() as folder:
        write_data(frame, Path(folder, f"x{suffix}"))
        back = read_data(Path(folder, f"x{suffix}"))
    assert list(back) == list(frame)
    assert np.array_equal(back, frame)


@st.composite
def graphs(draw):
    names, edges = draw(NAMES), {"directed": [], "undirected": [], "none": []}
    for i, one in enumerate(names):
        for other in names[:i]:
            kind = draw(
                st.sampled_from(["none", "none", "directed", "directed", "both", "undirected"])
            )
            ends = draw(st.permutations([one, other]))
            if kind == "both":
                edges["directed"] += [(*ends, draw(VALUES)), (*ends[::-1], draw(VALUES))]
            else:
                edges[kind].append((*ends, draw(VALUES)))
    return Graph.from_edges(edges["directed"], names, undirected=edges["undirected"])


# What a format cannot hold, it must refuse to write.
REFUSALS = "cannot hold|into 2-cycles|read back as marks"


@pytest.mark.parametrize(
    ("name", "format"), [("g.csv", None), ("g.tsv", None), ("g.csv", "matrix"), ("g.graphml", None)]
)
@SEEDED
@given(graphs())
def test_graphs(name, format, graph):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        try:
            write_graph(graph, path, format=format)
        except ValueError:
            assert format or name.endswith("graphml")
            with pytest.raises(ValueError, match=REFUSALS):
                write_graph(graph, path, format=format)
            return
        assert read_graph(path) == graph
        assert read_graph(path, nodes=graph.names or graph.n_nodes) == graph
