"""Distances between adjacency matrices."""

import numpy as np


def shd(truth, estimate):
    differs = (truth != 0) != (estimate != 0)
    return int(np.triu(differs | differs.T).sum())


def sid(truth, estimate):
    """Follow the walks from all treatments at once: row i of each array belongs to treatment i."""
    down = (truth != 0).astype(np.float32)
    adjusted, elsewhere = (estimate != 0).T, ~np.eye(len(truth), dtype=bool)
    # Causal and open; causal and blocked; non-causal from a parent; non-causal from a child.
    walks = np.array([down, 0 * down, 0 * down, down.T]) != 0
    while True:
        causal, blocked, falling, rising = walks
        steps = [
            (causal & ~adjusted) @ down,
            (blocked | causal & adjusted) @ down,
            ((falling | rising) & ~adjusted) @ down,
            np.where(adjusted, causal | falling, rising) @ down.T,
        ]
        longer = walks | (np.array(steps) != 0) & elsewhere
        if (longer == walks).all():
            return int((blocked | np.where(adjusted, causal, falling | rising)).sum())
        walks = longer


def cpdag(dag):
    """Return a 0/1 matrix with undirected edges both ways, by Meek's first three rules."""
    edges = dag != 0
    apart = ~(edges | edges.T | np.eye(len(dag), dtype=bool))
    directed = edges & (apart @ edges)
    while True:
        undirected = (edges | edges.T) & ~(directed | directed.T)
        forced = (directed.T @ apart) | (directed @ directed)
        for i, j in np.argwhere(edges & undirected & ~forced):
            between = undirected[i] & directed[:, j]
            forced[i, j] = apart[np.ix_(between, between)].any()
        if not (forced & undirected).any():
            return directed | undirected
        directed |= forced & undirected
