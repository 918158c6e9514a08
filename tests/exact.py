"""The lasso path in 80-digit arithmetic, which settles disagreements between doubles."""

from decimal import Decimal, localcontext

import numpy as np

DIGITS = 80


def sweep(matrix, j, sign):
    """Goodnight's sweep: sign 1 brings variable j into a regression, and -1 takes it out."""
    pivot, line = matrix[j, j], matrix[j].copy()
    matrix -= np.outer(line, line / pivot)
    matrix[j] = matrix[:, j] = sign * line / pivot
    matrix[j, j] = -1 / pivot


def centred_gram(X):
    with localcontext(prec=DIGITS):
        exact = np.vectorize(Decimal)(X)
        exact = exact - exact.sum(0) / len(X)
        return exact.T @ exact


def adaptive_bic(gram, n, predecessors, target):
    """Return the coefficients at the best knot of the whole adaptive lasso path."""
    k, nodes = len(predecessors), [*predecessors, target]
    with localcontext(prec=DIGITS):
        gram = gram[np.ix_(nodes, nodes)]
        full = gram.copy()
        for j in range(k):
            sweep(full, j, 1)
        cost, variance = 1 / np.abs(full[:k, k]), full[k, k] / (n - k - 1)

        swept, signs, penalty, knots = gram.copy(), np.zeros(k, int), Decimal("Infinity"), []
        while penalty > 0:
            # An active coefficient, or an inactive correlation, is level + penalty * slope.
            level, slope = swept[:k, k], swept[:k, :k] @ (signs * cost)
            events = [(Decimal(0), 0, 0)]
            for j in range(k):
                if signs[j]:
                    events.append((-level[j] / slope[j], j, 0))
                else:
                    events += [(level[j] / (s * cost[j] - slope[j]), j, s) for s in (1, -1)]
            penalty, j, sign = max(e for e in events if e[0] < penalty * (1 - Decimal("1e-30")))
            beta = np.where(signs != 0, level + penalty * slope, 0)
            if penalty > 0:
                beta[j], signs[j] = 0, sign
                sweep(swept, j, 1 if sign else -1)
            rss = gram[k, k] - 2 * beta @ gram[:k, k] + beta @ gram[:k, :k] @ beta
            knots.append((rss / variance + Decimal(n).ln() * int((beta != 0).sum()), beta))
        return min(knots, key=lambda knot: knot[0])[1].astype(float)
