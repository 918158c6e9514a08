"""The node scores that audits play as games. Each tends to rise along a causal order."""

import numpy as np
from scipy import stats


def conditional_variance(X):
    left, places = np.cov(X.T), np.full(X.shape[1], -1)
    for place in range(len(places)):
        node = np.argmin(np.where(places < 0, np.diag(left), np.inf))
        left = left - np.outer(left[node], left[node]) / left[node, node]
        places[node] = place
    return places


def precision(X):
    covariance, places = np.cov(X.T), np.full(X.shape[1], -1)
    for place in reversed(range(len(places))):
        left = np.flatnonzero(places < 0)
        places[left[np.argmin(np.diag(np.linalg.inv(covariance[np.ix_(left, left)])))]] = place
    return places


def kurtosis(X):
    return -abs(stats.kurtosis(X))


def skewness(X):
    return -abs(stats.skew(X))


def entropy(X):
    return np.array([stats.entropy(np.unique(column, return_counts=True)[1]) for column in X.T])


def _critical(level, degrees):
    t = stats.t.isf(level / 2, degrees)
    return t / np.sqrt(t * t + degrees)


def _correlations(X):
    """The absolute plain and partial correlations off the diagonal, and the precision matrix."""
    plain, others = np.corrcoef(X.T), 1 - np.eye(X.shape[1])
    inverse = np.linalg.inv(plain)
    # Two nodes often share their largest correlation, which rounding must not tell apart.
    plain, inverse = (plain + plain.T) / 2, (inverse + inverse.T) / 2
    scales = np.sqrt(np.diag(inverse))
    return abs(plain) * others, abs(inverse) / np.outer(scales, scales) * others, inverse


def blanket(X, level=0.05):
    return -(_correlations(X)[1] > _critical(level, len(X) - X.shape[1])).sum(1)


def neighbours(X):
    return blanket(X, 0.05 / (X.shape[1] - 1))


def curvature(X):
    Z, d = stats.zscore(X), X.shape[1]
    explained = np.corrcoef(Z.T**2, Z.T)[:d, d:] ** 2
    return explained.sum(0) - explained.sum(1)


def feature_ranks(X):
    (n, d), (plain, partial, inverse) = X.shape, _correlations(X)
    strong_level, diagonal = 0.05 / (d - 1), np.diag(inverse)
    is_strong = partial > _critical(strong_level, n - d)
    coefficients = is_strong * abs(inverse) / diagonal[:, None]
    features = [
        X.var(0),
        diagonal,
        (plain > _critical(0.05, n - 2)).sum(1),
        (plain > _critical(strong_level, n - 2)).sum(1),
        plain.sum(1),
        (plain**2).sum(1),
        plain.max(1),
        (partial > _critical(0.05, n - d)).sum(1),
        is_strong.sum(1),
        (partial**2).sum(1),
        partial.max(1),
        (is_strong * partial * plain).sum(1),
        coefficients.sum(1),
        coefficients.sum(0),
    ]
    return (stats.rankdata(features, axis=1).T - 0.5) / d - 0.5


def learned(X):
    from varsort._core import shipped_weights

    return feature_ranks(X) @ shipped_weights()


GAMES = [
    "conditional_variance",
    "precision",
    "kurtosis",
    "skewness",
    "entropy",
    "blanket",
    "neighbours",
    "curvature",
    "learned",
]
