"""Whatever is made from a named graph or table is still matched by name."""

import copy
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray
from numpy.testing import assert_allclose, assert_array_equal

import varsort
from varsort import Graph, shd, varsortability

X, g = varsort.simulate(30, 1000, seed=0)
NAMES = [f"v{i}" for i in range(30)]
F, G = pd.DataFrame(X, columns=NAMES), Graph(g, NAMES)
S = F[sorted(F)]
E = varsort.sortnregress(S)
EXPECTED = varsortability(X, g)
SHUFFLE = np.random.default_rng(0).permutation(30)

MATRICES = {
    "threshold": lambda W: abs(W) > 0.3,
    "twice turned": lambda W: W.T.T,
    "transpose": lambda W: np.transpose(W.transpose(1, 0)),
    "arithmetic": lambda W: (2 * W - W / 2) * (W != 0),
    "astype": lambda W: (W != 0).astype(int).copy(),
    "round": lambda W: np.round(W.round(1)),
    "where": lambda W: np.where(np.abs(W) < 0.5, 0, W),
    "clip": lambda W: np.clip(W, 0, 9).clip(0, 1),
    "product": lambda W: (W @ W != 0) | (np.dot(W, W.T @ W) > 1e9),
    "inverse": lambda W: abs(np.linalg.inv(np.eye(30) - W) - np.eye(30)) > 1e-6,
    "mesh": lambda W: W[np.ix_(SHUFFLE, SHUFFLE)][np.argsort(SHUFFLE)][:, np.argsort(SHUFFLE)],
    "slices": lambda W: W[::-1, ::-1][::-1][..., ::-1],
    "copies": lambda W: copy.deepcopy(pickle.loads(pickle.dumps(+W))),
    "axes": lambda W: np.swapaxes(W.T.swapaxes(0, 1).T, 0, 1),
    "last axes": lambda W: np.squeeze(np.expand_dims(W, 0)).mT.mT,
    "taken": lambda W: np.roll(
        np.flip(np.flip(np.take(W, SHUFFLE, 0).take(np.argsort(SHUFFLE), 0))), 30, 1
    ),
    "bootstrap": lambda W: np.quantile(np.stack([W, W]), 0.5, axis=0) + np.dstack([W, W]).mean(2),
    "by columns": lambda W: W / (1 + abs(W).sum(0)) * (1 + np.max(abs(W), axis=1, keepdims=True)),
}


@pytest.mark.parametrize("make", MATRICES.values(), ids=MATRICES)
def test_a_matrix_made_from_a_graph(make):
    in_order = Graph(E, NAMES).to_numpy()
    assert shd(G, make(E)) == shd(g, make(in_order)) != shd(g, make(E.to_numpy()))
    assert_allclose(np.asarray(make(E), float), make(E.to_numpy()), atol=1e-12)


def test_changing_such_a_matrix_in_place():
    W = +E
    W[abs(W) < 0.3] = 0
    W *= 2
    np.fill_diagonal(W, 0)
    assert shd(G, W) == shd(G, E, threshold=0.3) < 10
    assert np.sum(E != 0) == E.n_edges == np.count_nonzero(E)


def test_two_graphs_meet_by_name():
    in_order = Graph(E, NAMES)
    assert_array_equal(G - E, G.to_numpy() - in_order.to_numpy())
    assert shd(G, (E != 0) & (G != 0)) == shd(g, (in_order != 0) & (g != 0))
    assert_allclose(G @ E, G.to_numpy() @ in_order.to_numpy())
    assert in_order == E
    assert hash(in_order) == hash(E)
    assert np.allclose(in_order, E)
    with pytest.raises(ValueError, match="'v0'"):
        G - Graph(g, ["other", *NAMES[1:]])


def test_scores_samples_and_weights():
    assert varsort.sortability(varsort.node_scores(S), G) == EXPECTED
    assert varsort.sortability(np.log(varsort.node_scores(S)) * 2, G) == EXPECTED
    assert shd(E, varsort.sortnregress(F, scores=varsort.node_scores(S))) == 0
    model = varsort.linear_model(Graph(G, sorted(NAMES)))
    sample = model.sample(1000, seed=0)
    expected = varsortability(np.asarray(sample), model.graph)
    for made in sample, sample - sample.mean(0), np.vstack([sample, sample]), sample[:, SHUFFLE]:
        assert varsortability(made, G) == expected
    assert (
        varsort.sortability(sample.var(axis=0), G)
        == varsort.sortability(np.std(sample, 0), G)
        == expected
    )
    assert varsortability(varsort.Covariance(np.cov(sample.T), 1000), G) == expected
    assert (
        varsort.sortability(model.variances(), G)
        == varsort.sortability(np.diag(model.covariance().matrix), G)
        > 0.9
    )
    assert varsort.r2_sortability(varsort.standardize(sample), G) == varsort.r2_sortability(
        sample, G
    )
    weights = varsort.notears(S, full_output=True)[1]["weights"]
    assert shd(G, abs(weights) > 0.3) < 15
    assert pd.DataFrame(sample, columns=model.graph.names).shape == (1000, 30)


def test_an_edge_lists_matrix_has_names_in_no_order(tmp_path):
    varsort.write_graph(G, tmp_path / "g.csv")
    listed = varsort.read_graph(tmp_path / "g.csv")
    assert varsortability(F, listed != 0) == EXPECTED
    with pytest.raises(ValueError, match="no order"):
        varsortability(X, listed != 0)


TABLES = {
    "arrow": pa.Table.from_pandas(S),
    "arrow with an index": pa.Table.from_pandas(S.rename(index=str)),
    "arrow with a named index": pa.Table.from_pandas(S.rename(index=str).rename_axis("cell")),
    "batch": pa.RecordBatch.from_pandas(S),
    "lazy": pl.from_pandas(S).lazy(),
    "polars with an index": pl.from_arrow(pa.Table.from_pandas(S.iloc[::-1], preserve_index=True)),
    "dict": {name: S[name].to_numpy() for name in S},
    "records": S.to_records(index=False),
    "xarray": xarray.DataArray(S),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_labelled_table_keeps_its_columns(table):
    assert varsortability(table, G) == EXPECTED
    assert shd(E, varsort.sortnregress(table)) == 0
    assert varsort.r2_sortability(varsort.standardize(table), G) == varsort.r2_sortability(X, g)


def test_text_that_the_graph_does_not_name_is_left_out_and_said():
    with pytest.warns(UserWarning, match="left out 'remark'"):
        report = varsort.audit(S.assign(remark="fine"), G, learners="random", notears=False)
    assert report.varsortability == EXPECTED
    with pytest.raises(ValueError, match="'high' at row 0, column 'v3'"):
        varsortability(S.assign(v3="high"), G)


def test_pairs_that_could_be_a_matrix_are_refused():
    with pytest.raises(ValueError, match="edges or the rows of a matrix"):
        Graph([(0, 1), (2, 0)])
    assert Graph([(0, 1), (0, 0)]).edges() == [(0, 1, 1)]
    assert varsort.notears(X[:, :3], forbidden=[(0, 1), (2, 0)]).is_dag()


@pytest.mark.parametrize("shift", [1, -1])
def test_two_numberings_are_not_mixed(shift):
    truth = [(i + (shift < 0), i + 1 + (shift < 0)) for i in range(5)]
    estimate = [(i + shift, j + shift) for i, j in (truth[:-1] if shift > 0 else truth[1:])]
    for first in truth, nx.DiGraph(truth):
        with pytest.raises(ValueError, match="may not both count from"):
            shd(first, estimate)


def test_masks_and_frames_go_by_name():
    common = np.asarray(Graph(E, NAMES)) * (np.asarray(g) != 0)
    masked, assigned = E.copy(), E.copy()
    masked[G == 0] = 0
    assigned[:] = Graph(common, NAMES)
    for found in masked, assigned, E * (G.to_pandas() != 0):
        assert Graph(found) == Graph(common, NAMES)
    assert (E != 0)[G != 0].sum() == np.count_nonzero(common)
    is_root = (G != 0).sum(0) == 0
    assert set(E[:, is_root].axes[1]) == {NAMES[i] for i in np.flatnonzero(is_root)}


def test_rows_picked_from_a_sample():
    sample = varsort.linear_model(Graph(G, sorted(NAMES))).sample(100, seed=0)
    for rows in np.delete(sample, 0, 0), np.split(sample, 2)[0], np.take(sample, [3, 3, 5], 0):
        assert rows.axes == (None, tuple(sorted(NAMES)))
    assert np.delete(sample, 0, 1).axes[1] == tuple(sorted(NAMES)[1:])
    assert not any(getattr(sample.take([1, 31]), "axes", ()))


def test_forbidden_edges_as_a_frame():
    frame = F.iloc[:, :8].assign(v1=F["v1"] + 2 * F["v0"])
    pairs = [("v0", "v1"), ("v1", "v0")]
    found = varsort.notears(frame, forbidden=pd.DataFrame(pairs, columns=["source", "target"]))
    assert found == varsort.notears(frame, forbidden=pairs) != varsort.notears(frame)


def test_an_accent_matches_however_it_is_encoded():
    truth = varsort.Graph.from_edges([("caf\u00e9", "b")], ["caf\u00e9", "b"])
    assert varsort.shd(truth, varsort.Graph.from_edges([("cafe\u0301", "b")])) == 0
