"""Graphs and samples. ``rng`` is a NumPy ``Generator`` or ``RandomState``."""

from graphlib import TopologicalSorter

import numpy as np


def random_dag(d, edges_per_node, rng):
    """Return the 0/1 adjacency matrix of an ER graph."""
    rows, columns = np.triu_indices(d, 1)
    chosen = rng.choice(len(rows), edges_per_node * d, replace=False)
    label = rng.permutation(d)
    adjacency = np.zeros((d, d))
    adjacency[label[rows[chosen]], label[columns[chosen]]] = 1
    return adjacency


def random_weights(shape, rng):
    return rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape)


def causal_order(W):
    parents = {j: np.flatnonzero(W[:, j]).tolist() for j in range(len(W))}
    return list(TopologicalSorter(parents).static_order())


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def sample(W, n, rng, mechanism="linear"):
    """Draw n rows from the model whose equations are linear in the weights W."""
    X = np.zeros((n, len(W)), order="F")
    for j in causal_order(W):
        parents = np.flatnonzero(W[:, j])
        signal = X[:, parents] @ W[parents, j]
        if mechanism == "logistic":
            X[:, j] = rng.binomial(1, sigmoid(signal))
        elif mechanism == "poisson":
            X[:, j] = rng.poisson(np.exp(signal))
        else:
            X[:, j] = signal + rng.standard_normal(n)
    return X


def standardize(X):
    return (X - X.mean(0)) / X.std(0)
