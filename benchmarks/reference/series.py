"""Time series. `weights[i, j, lag]` is the edge from X_i(t - lag) to X_j(t)."""

import numpy as np

from . import regression


def companion(weights):
    """It takes the row [X(t - 1), ..., X(t - p)] one step on."""
    d, _, n_lags = weights.shape
    mixing = np.linalg.inv(np.eye(d) - weights[:, :, 0])
    effects = np.vstack([weights[:, :, lag] @ mixing for lag in range(1, n_lags)])
    return np.hstack([effects, np.eye(len(effects), len(effects) - d)])


def recurse(weights, noise):
    """From rest."""
    d, _, n_lags = weights.shape
    mixing, X = np.linalg.inv(np.eye(d) - weights[:, :, 0]), np.zeros_like(noise)
    for t in range(len(noise)):
        past = sum(X[t - lag] @ weights[:, :, lag] for lag in range(1, min(n_lags, t + 1)))
        X[t] = (noise[t] + past) @ mixing
    return X


def lohse_and_wahl(d, rng):
    """The weights of the models behind their published figures."""

    def draw(*shape):
        return rng.choice([-1, 1], shape) * rng.uniform(0.3, 0.5, shape)

    weights, order = np.zeros((d, d, 4)), rng.permutation(d)
    weights[:, :, 0] = np.triu(rng.random((d, d)) < 4 / (d - 1), 1)[np.ix_(order, order)] * draw(d)
    sources, targets = np.nonzero(rng.random((d, d)) < 1 / d)
    lags = rng.integers(1, 4, len(sources))
    weights[sources, targets, lags] = draw(len(lags)) / 1.5 ** (lags - 1)
    return weights


def design(series, max_lag):
    """The centred present, and the centred lags from 1 on."""
    blocks = [
        np.vstack([X[max_lag - lag : len(X) - lag] for X in series]) for lag in range(max_lag + 1)
    ]
    now, *past = (block - block.mean(0) for block in blocks)
    return now, np.hstack(past)


def sortnregress(series, max_lag):
    now, past = design(series, max_lag)
    d, columns = now.shape[1], np.hstack([now, past])
    order = [*range(d, columns.shape[1]), *np.argsort(np.vstack(series).var(0))]
    stacked = np.zeros((columns.shape[1], d))
    gram = columns.T @ columns
    for k in range(past.shape[1], len(order)):
        kept, target = order[:k], order[k]
        moments = gram[np.ix_(kept, kept)], gram[kept, target], gram[target, target]
        stacked[kept, target] = regression.select(*moments, len(now), "adaptive-bic")
    return stacked.reshape(-1, d, d).transpose(1, 2, 0)


def penalised_loss(series, weights, penalty=0.1):
    now, past = design(series, weights.shape[2] - 1)
    stacked = weights.transpose(2, 0, 1).reshape(-1, len(weights))
    residuals = now - np.hstack([now, past]) @ stacked
    return (residuals**2).sum() / (2 * len(now)) + penalty * abs(weights).sum()
