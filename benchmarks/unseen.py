"""Sorts that are fitted on features which neither the audit nor the balancing knows.

The last group was written only after the balancing had been tuned.
"""

import numpy as np
from scipy import stats
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import varsort


def features(X):
    (n, d), Z = X.shape, varsort.standardize(X)
    C, others = Z.T @ Z / n, 1 - np.eye(d)
    P = np.linalg.inv(C)
    R = -P / np.sqrt(np.outer(np.diag(P), np.diag(P))) * others
    A, Q = abs(C) * others, abs(R)
    related, linked = (3 / n**0.5 < A) * 1.0, (3 / (n - d) ** 0.5 < Q) * 1.0
    skeleton = linked * related
    values, vectors = np.linalg.eigh(C)
    tree = minimum_spanning_tree(-A).toarray() != 0
    shares = A**2 / (A**2).sum(1, keepdims=True)
    top = np.sort(A, axis=1)

    def clustering(links):
        return ((links @ links) * links).sum(1) / np.maximum(links.sum(1) ** 2 - links.sum(1), 1)

    def over_neighbours(value):
        return skeleton @ value / np.maximum(skeleton.sum(1), 1)

    found = [
        *(clustering(links) for links in (skeleton, A > 0.2, A)),
        *(((links @ links) * links).sum(1) for links in (related, linked)),
        *(abs(vectors[:, i]) for i in (0, -1, -2)),
        *(vectors**2 @ weights for weights in (np.log(values), values**0.5, values**3, values**-2)),
        *(np.diag(np.linalg.inv(C + ridge * np.eye(d))) for ridge in (0.3, 3)),
        (tree + tree.T).sum(1),
        skeleton.sum(1),
        (1 / (1 + shortest_path(skeleton))).sum(1),
        np.linalg.solve(np.eye(d) - 0.85 * (Q / Q.sum(0)), np.ones(d)),
        stats.entropy(shares, axis=1),
        np.median(A, axis=1),
        top[:, -3],
        top[:, -1] - top[:, -2],
        np.sort(Q, axis=1)[:, -2],
        abs(C.sum(1) - 1),
        abs(R.sum(1)),
        (related * (1 - linked)).sum(1),
        ((related @ (1 - related - np.eye(d))) * related).sum(1),
        ((Q * linked) @ (Q * linked) * Q * linked).sum(1),
        (((R * linked) @ (R * linked)) * R * linked).sum(1),
        over_neighbours(related.sum(1)) - related.sum(1),
        over_neighbours(clustering(related)) - clustering(related),
        abs(Z).mean(0),
        abs(np.median(Z, axis=0)),
        np.ptp(np.quantile(Z, [0.01, 0.99], axis=0), axis=0),
        *untuned_features(C, P, A, Q * linked),
    ]
    return stats.rankdata(np.array(found, float), axis=1).T / d


def untuned_features(C, P, A, Q):
    import networkx as nx
    from scipy.linalg import expm, sqrtm

    d, moral, related = len(C), nx.from_numpy_array(Q > 0), nx.from_numpy_array(A > 0.15)
    nearest = np.argsort(-A, axis=1)[:, :3]
    laplacian = np.diag(Q.sum(1)) - Q
    by_node = [
        nx.core_number(moral),
        nx.betweenness_centrality(moral),
        nx.core_number(related),
        nx.square_clustering(moral),
    ]
    return [
        *([values[node] for node in range(d)] for values in by_node),
        np.diag(sqrtm(C)).real,
        np.diag(sqrtm(P)).real,
        np.diag(expm(Q)),
        np.diag(np.linalg.inv(laplacian + 0.1 * np.eye(d))),
        np.bincount(nearest.ravel(), minlength=d),
        [
            C[i, near] @ np.linalg.solve(C[np.ix_(near, near)], C[near, i])
            for i, near in enumerate(nearest)
        ],
        [np.linalg.det(C[np.ix_(near, near)]) for near in nearest],
        stats.skew(A, axis=1),
    ]


def linear(pairs):
    rows = np.vstack([ranks[edges[:, 1]] - ranks[edges[:, 0]] for ranks, edges in pairs])
    model = LogisticRegression(fit_intercept=False).fit(
        np.r_[rows, -rows], np.repeat([1, 0], len(rows))
    )
    return lambda ranks: ranks @ model.coef_[0]


def boosted(pairs):
    """Each edge's cause is a node labelled 0, and its effect a node labelled 1."""
    rows = np.vstack([ranks[edges[:, end]] for end in (0, 1) for ranks, edges in pairs])
    model = HistGradientBoostingClassifier(
        max_depth=4, learning_rate=0.06, min_samples_leaf=60, early_stopping=False
    )
    return model.fit(rows, np.repeat([0, 1], len(rows) // 2)).decision_function


def gains(train, test, features=features):
    """The gain on the `test` pairs of a linear and of a boosted sort, both fitted on `train`."""
    known = [(features(X), np.array([edge[:2] for edge in graph.edges()])) for X, graph in train]
    sorts, f1s = [linear(known), boosted(known)], []
    for seed, (X, graph) in enumerate(test):
        ranks, rng = features(X), np.random.default_rng(seed)
        scores = [sort(ranks) for sort in sorts]
        scores += [np.argsort(graph.causal_order()), *rng.random((4, len(graph)))]
        estimates = (varsort.sortnregress(X, scores=one, seed=0, n_threads=1) for one in scores)
        f1s.append([varsort.compare(graph, estimate).f1 for estimate in estimates])
    *fitted, true = np.mean(f1s, axis=0)[:3]
    chance = np.mean(np.array(f1s)[:, 3:])
    return [(f1 - chance) / (true - chance) for f1 in fitted]
