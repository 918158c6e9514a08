import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from varsort import Covariance, simulate, sortnregress, standardize, varsortability

X, GRAPH = simulate(19, 1300, seed=0)
WHOLE = np.round(X * 20)


def unaligned(values):
    raw = np.zeros(values.nbytes + 1, np.uint8)[1:].view(np.float64).reshape(values.shape)
    raw[:] = values
    return raw


FORMS = {
    "C order": np.ascontiguousarray,
    "strided": lambda a: np.repeat(np.repeat(a, 2, 0), 3, 1)[::2, ::3],
    "backwards": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "float32": lambda a: a.astype(np.float32, order="C"),
    "float32 by columns": lambda a: a.astype(np.float32, order="F"),
    "int32": lambda a: a.astype(np.int32),
    "big-endian": lambda a: a.astype(">f8"),
    "longdouble": lambda a: a.astype(np.longdouble),
    "object": lambda a: a.astype(object),
    "unaligned": unaligned,
    "masked": np.ma.array,
    "lists": lambda a: a.tolist(),
    "pandas": lambda a: pd.DataFrame(a).add_prefix("x"),
    "nullable": lambda a: pd.DataFrame(a).astype("Int64"),
    "polars": pl.DataFrame,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_one_answer_and_stays_unchanged(form):
    given = FORMS[form](WHOLE.copy())
    assert varsortability(given, GRAPH) == varsortability(WHOLE, GRAPH)
    assert_allclose(sortnregress(given).to_numpy(), sortnregress(WHOLE).to_numpy(), atol=1e-9)
    assert_allclose(
        np.asarray(standardize(given)), (WHOLE - WHOLE.mean(0)) / WHOLE.std(0), atol=1e-12
    )
    assert_array_equal(np.asarray(given, dtype=float), WHOLE)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2500), (70_000, 3), (9000, 1100)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.slow
def test_standardize_far_from_zero(shape, order):
    values = np.random.default_rng(0).normal(1e9, 1, shape).copy(order)
    near = values - 1e9
    # The mean is held to one unit in the last place of 1e9.
    assert_allclose(standardize(values) * near.std(0), near - near.mean(0), atol=2e-7)


def test_standardize_keeps_the_kind_of_input():
    frame = pd.DataFrame(X[:5, :2], index=list("vwxyz"), columns=["a", "b"])
    pd.testing.assert_frame_equal(standardize(frame), (frame - frame.mean()) / frame.std(ddof=0))
    assert standardize(pl.DataFrame(X[:5, :2], schema=["a", "b"])).columns == ["a", "b"]
    scaled = pickle.loads(pickle.dumps(standardize(Covariance(frame.cov(), 5))))
    assert_allclose(scaled.matrix, frame.corr())
    assert (scaled.names, scaled.n_samples) == (("a", "b"), 5)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ([[1, 2], [3, np.nan], [0, 0]], "NaN at row 1, column 1"),
        ([[-np.inf, 2], [3, 4], [0, 0]], "-inf at row 0, column 0"),
        ([[1, 2], [3, "4"], [0, 0]], "'4' at row 1, column 1"),
        ([[1, 2], [None, 4], [0, 0]], "None at row 1, column 0"),
        (pd.DataFrame({"a": [1, 2, 3], "b": [1, "x", 2]}), "'x' at row 1, column 'b'"),
        (pd.DataFrame({"a": [1, 2, 3], "b": [1, None, 2]}), "NaN at row 1, column 'b'"),
        (pl.DataFrame({"a": [1, 2, 3], "b": [1, None, 2]}), "NaN at row 1, column 'b'"),
        (pd.DataFrame(X[:, :2], columns=["a", "a"]), "'a' more than once"),
        (np.ma.masked_equal([[1, 2], [3, 4], [5, 7]], 3), "masked value at row 1, column 0"),
        ([[1, 2], [3]], "different lengths"),
        ([1, 2, 3], r"shape \(3,\)"),
        ([[1, 2]], "at least 2 rows"),
        (X * 1j, "complex"),
        ("data.csv", "'data.csv'"),
        (np.cov(X.T), "Covariance"),
        (np.corrcoef(X.T).astype(np.float32), "Covariance"),
        ([[1, 2], [1, 3], [1, 5]], "constant in column 0"),
    ],
)
def test_bad_data(given, words):
    with pytest.raises((ValueError, TypeError), match=words):
        standardize(given)


@pytest.mark.parametrize(
    ("matrix", "words"),
    [
        ([[1, 0.5], [0.4, 1]], "not symmetric"),
        ([[1, 2], [2, 1]], "semi-definite"),
        ([[0, 1], [1, 1]], "semi-definite"),
        ([[1, 0], [0, -1]], "-1 at row 1"),
        ([[1, np.nan], [np.nan, 1]], "nan at row 0"),
        (X, "square"),
    ],
)
def test_bad_covariance(matrix, words):
    with pytest.raises(ValueError, match=words):
        Covariance(matrix, 10)
