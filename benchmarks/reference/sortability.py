"""Sortability by powers of the adjacency matrix."""

import numpy as np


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
