"""sortnregress by LARS on the Gram matrix, and the greedy search."""

from functools import cache, partial

import numpy as np


def lasso_path(gram, products):
    """Yield the coefficients at each knot of the lasso path."""
    beta, active = np.zeros(len(gram)), np.zeros(len(gram), bool)
    penalty = np.abs(products).max()
    active[np.abs(products).argmax()] = True
    yield beta
    while penalty > 0:
        correlations = products - gram @ beta
        direction = np.zeros_like(beta)
        direction[active] = np.linalg.solve(gram[active][:, active], np.sign(correlations[active]))
        slopes = gram @ direction
        with np.errstate(divide="ignore", invalid="ignore"):
            rises = (penalty - correlations) / (1 - slopes), (penalty + correlations) / (1 + slopes)
            steps = np.where(active, -beta / direction, rises)
        steps = np.where(steps > 1e-9 * penalty, steps, np.inf).min(0)
        changed, step = steps.argmin(), min(steps.min(), penalty)
        beta, penalty = beta + step * direction, penalty - step
        if penalty > 0:
            beta[changed] = 0
            active[changed] = not active[changed]
        yield beta


def select(gram, products, total, n, selection):
    """Return one target's coefficients, from its centred sums of products."""
    ols = np.linalg.solve(gram, products)
    if selection == "ols":
        return ols
    if selection == "adaptive-bic":
        scale, variance = np.abs(ols), (total - ols @ products) / (n - len(ols) - 1)
    else:
        scale, variance = 1 / np.sqrt(np.diag(gram)), total / n
    knots = np.array(list(lasso_path(gram * np.outer(scale, scale), products * scale))) * scale
    rss = total - 2 * knots @ products + ((knots @ gram) * knots).sum(1)
    return knots[np.argmin(rss / variance + np.log(n) * (knots != 0).sum(1))]


def sortnregress(X, scores=None, selection="adaptive-bic"):
    n, d = X.shape
    X = X - X.mean(0)
    gram = X.T @ X
    order = np.argsort(np.diag(gram) if scores is None else scores)
    W = np.zeros((d, d))
    for k, target in enumerate(order[1:], 1):
        kept = order[:k]
        if n < 1.2 * d:
            strength = np.abs(gram[kept, target]) / np.sqrt(gram[kept, kept])
            kept = kept[np.argsort(-strength)[: min(int(n / np.log(n)), n - 2)]]
        W[kept, target] = select(
            gram[np.ix_(kept, kept)], gram[kept, target], gram[target, target], n, selection
        )
    return W


def greedy_search(X, score="mse", max_edges=None):
    """Return the inserted (source, target) pairs, and the weights. The first of any ties wins."""
    n, d = X.shape
    S = np.cov(X.T, bias=True)
    unit = np.ones(d) if score == "mse" else np.diag(S)
    W, gains, reaches, inserted = np.zeros((d, d)), np.zeros((d, d)), np.eye(d, dtype=bool), []

    def refit(target, parents):
        solved = np.linalg.solve(S[np.ix_(parents, parents)], S[parents])
        W[parents, target] = solved[:, target]
        unexplained = np.diag(S) - (S[parents] * solved).sum(0)
        unexplained[parents] = np.inf
        gain = (S[target] - S[target, parents] @ solved) ** 2 / unexplained
        gains[:, target] = np.where(
            gain > unexplained[target] * (1 - n ** (-1 / n)), gain / unit[target], 0
        )

    for target in range(d):
        refit(target, np.array([], int))
    while len(inserted) != max_edges:
        gains[reaches.T] = 0
        source, target = np.unravel_index(gains.argmax(), gains.shape)
        if gains[source, target] == 0:
            break
        inserted.append((source, target))
        reaches[reaches[:, source]] |= reaches[target]
        refit(target, np.append(np.flatnonzero(W[:, target]), source))
    return inserted, W


def order_search(X, penalty=2.0):
    """Slide each node through the order until none gains. Return the BIC and the parents."""
    (n, d), C = X.shape, np.corrcoef(X.T)

    @cache
    def score(node, parents):
        parents = list(parents)
        explained = C[node, parents] @ np.linalg.solve(
            C[np.ix_(parents, parents)], C[parents, node]
        )
        return n * np.log(1 - explained) + penalty * np.log(n) * len(parents)

    @cache
    def family(node, before):
        parents = frozenset()
        while True:
            best = min([parents, *(parents ^ {one} for one in before)], key=partial(score, node))
            if best == parents:
                return parents
            parents = best

    def families(order):
        return {node: family(node, frozenset(order[:place])) for place, node in enumerate(order)}

    def bic(order):
        return sum(score(*item) for item in families(order).items())

    order, last = list(range(d)), np.inf
    while bic(order) < last - 1e-6:
        last = bic(order)
        for node in list(order):
            rest = [one for one in order if one != node]
            order = min(([*rest[:place], node, *rest[place:]] for place in range(d)), key=bic)
    return bic(order), families(order)
