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


def gaussian_process(inputs, rng):
    """One exact draw at these (n, k) points, by Cholesky."""
    squares = (inputs**2).sum(1)
    kernel = np.exp(inputs @ inputs.T - squares / 2 - squares[:, None] / 2)
    kernel.flat[:: len(kernel) + 1] += 1e-8
    return np.linalg.cholesky(kernel) @ rng.standard_normal(len(kernel))


def nonlinear_signal(inputs, mechanism, rng):
    k = inputs.shape[1]
    if mechanism == "mlp":
        return sigmoid(inputs @ random_weights((k, 100), rng)) @ random_weights(100, rng)
    if mechanism == "mim":
        first, second, third = random_weights((3, k), rng) @ inputs.T
        return np.tanh(first) + np.cos(second) + np.sin(third)
    if mechanism == "gp":
        return gaussian_process(inputs, rng)
    return sum(gaussian_process(inputs[:, [p]], rng) for p in range(k))


def sample_nonlinear(W, n, rng, mechanism):
    """Draw a model on the graph W, and n rows from it."""
    X = np.asfortranarray(rng.standard_normal((n, len(W))))
    for j in causal_order(W):
        if W[:, j].any():
            X[:, j] += nonlinear_signal(X[:, W[:, j] != 0], mechanism, rng)
    return X


def covariance(W, noise_variances):
    mixing = np.linalg.inv(np.eye(len(W)) - W)
    return mixing.T * noise_variances @ mixing


def rescale(W, scaling, rng):
    """Return the weights and noise variances of a model with unit noise, after a scaling."""
    d = len(W)
    if scaling == "harmonized":
        return W / np.sqrt(1 + (W**2).sum(0)), np.ones(d)
    W, noise, R = W.copy(), np.ones(d), np.eye(d)
    for position, j in enumerate(causal_order(W)):
        parents = np.flatnonzero(W[:, j])
        k, w, block = len(parents), W[parents, j], R[np.ix_(parents, parents)]
        if k == 0:
            continue
        if scaling in ("uumc", "dao"):
            w = rng.standard_normal(k)
            share = rng.beta(k / 2, 1 if scaling == "uumc" else (d - position + 1) / 2)
            w, noise[j] = w * np.sqrt(share / (w @ w)), 1 - share
        if scaling == "dao":
            w = np.linalg.solve(np.linalg.cholesky(block).T, w)
        explained = w @ block @ w
        if scaling == "squires":
            noise[j] = explained
        W[parents, j] = w / np.sqrt(explained + noise[j])
        noise[j] /= explained + noise[j]
        R[j] = R[:, j] = W[parents, j] @ R[parents]
        R[j, j] = 1
    return W, noise
