"""Sortability by powers of the adjacency matrix, and the scores behind it."""

import numpy as np
from scipy import stats


def item_counts(W, measure="path_lengths"):
    """Return the number of items for each (cause, effect) pair of a DAG."""
    edges = (W != 0).astype(float)
    counts, paths = np.zeros_like(edges), edges
    while measure != "edges" and paths.any():
        counts += paths
        paths = paths @ edges
        if measure != "all_paths":
            paths = np.minimum(paths, 1)
    return {"edges": edges, "ancestors": np.minimum(counts, 1)}.get(measure, counts)


def sortability(scores, W, measure="path_lengths", tol=1e-9):
    cause, effect = scores[:, None], scores[None, :]
    tied = np.abs(effect - cause) <= tol * np.maximum(np.abs(cause), np.abs(effect))
    return np.average(np.where(tied, 0.5, effect > cause), weights=item_counts(W, measure))


def varsortability(X, W, measure="path_lengths"):
    return sortability(X.var(0), W, measure)


def r2_scores(X):
    return 1 - 1 / np.diag(np.linalg.inv(np.corrcoef(X.T)))


def cev_scores(X, W):
    X, scores = X - X.mean(0), np.zeros(len(W))
    for j in np.flatnonzero(W.any(0)):
        rss = np.linalg.lstsq(X[:, W[:, j] != 0], X[:, j], rcond=None)[1][0]
        scores[j] = 1 - rss / (X[:, j] @ X[:, j])
    return scores


def relatives_scores(X):
    t = stats.t.ppf(0.975, len(X) - 2)
    return (np.abs(np.corrcoef(X.T)) > t / np.sqrt(t * t + len(X) - 2)).sum(1)


def chain_varsortability(d, repetitions, rng):
    """The mean over chains with unit noise."""
    variances = np.ones((d, repetitions))
    for j in range(1, d):
        variances[j] += rng.uniform(0.5, 2, repetitions) ** 2 * variances[j - 1]
    causes, effects = np.triu_indices(d, 1)
    return (variances[effects] > variances[causes]).mean()
