"""NOTEARS as its authors solve it, GOLEM and DAGMA."""

import numpy as np
from scipy.linalg import expm
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import expit


def acyclicity(W):
    E = expm(W * W)
    return np.trace(E) - len(W), 2 * E.T * W


def loss(W, X, loss_type):
    n = len(X)
    M = X @ W
    if loss_type == "l2":
        residual = M - X
        return (residual**2).sum() / (2 * n), X.T @ residual / n
    if loss_type == "logistic":
        return (np.logaddexp(0, M) - X * M).sum() / n, X.T @ (expit(M) - X) / n
    rate = np.exp(M)
    return (rate - X * M).sum() / n, X.T @ (rate - X) / n


def notears(X, lambda1=0.1, loss_type="l2", max_iter=100, h_tol=1e-8, rho_max=1e16):
    """Return the weights before thresholding, and the count of evaluations."""
    d = X.shape[1]
    if loss_type == "l2":
        X = X - X.mean(0)

    def weights(parts):
        return (parts[: d * d] - parts[d * d :]).reshape(d, d)

    def lagrangian(parts, rho, alpha):
        W = weights(parts)
        fit, fit_gradient = loss(W, X, loss_type)
        h, h_gradient = acyclicity(W)
        gradient = (fit_gradient + (rho * h + alpha) * h_gradient).ravel()
        value = fit + rho * h * h / 2 + alpha * h + lambda1 * parts.sum()
        return value, np.concatenate([lambda1 + gradient, lambda1 - gradient])

    bounds = [(0, 0 if fixed else None) for fixed in np.eye(d).ravel()] * 2
    accepted, rho, alpha, h, evaluations = np.zeros(2 * d * d), 1.0, 0.0, np.inf, 0
    for _ in range(max_iter):
        while rho < rho_max:
            trial = minimize(
                lagrangian, accepted, (rho, alpha), method="L-BFGS-B", jac=True, bounds=bounds
            )
            evaluations += trial.nfev
            trial_h = acyclicity(weights(trial.x))[0]
            if trial_h <= h / 4:
                break
            rho *= 10
        accepted, h = trial.x, trial_h
        alpha += rho * h
        if h <= h_tol or rho >= rho_max:
            break
    return weights(accepted), evaluations


def golem_objective(W, S, equal_variances, lambda1):
    """Return the objective, up to a constant, and its gradient. S is the covariance."""
    d = len(W)
    B = np.eye(d) - W
    SB = S @ B
    residuals = (B * SB).sum(0)
    if equal_variances:
        residuals = np.full(d, residuals.mean())
    h, h_gradient = acyclicity(W)
    value = np.log(residuals).sum() / 2 - np.linalg.slogdet(B)[1]
    gradient = np.linalg.inv(B).T - SB / residuals + lambda1 * np.sign(W) + 5 * h_gradient
    np.fill_diagonal(gradient, 0)
    return value + lambda1 * np.abs(W).sum() + 5 * h, gradient


def golem(X, equal_variances=True, n_steps=100_000):
    """Return the weights before thresholding."""
    S = np.cov(X.T, bias=True)
    W = np.zeros_like(S) if equal_variances else golem(X, True, n_steps)
    lambda1 = 0.02 if equal_variances else 0.002
    mean, square = np.zeros_like(S), np.zeros_like(S)
    for step in range(1, n_steps + 1):
        gradient = golem_objective(W, S, equal_variances, lambda1)[1]
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        W -= 1e-3 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    return W


def dagma_stage(W, S, lambda1, mu, s, rate, n_steps):
    """Return the new weights, or None if they leave the domain and the stage must start again."""
    identity, last = np.eye(len(W)), np.inf
    mean, square = np.zeros_like(S), np.zeros_like(S)
    inverse = np.linalg.inv(s * identity - W * W)
    if inverse.min() < -1e-16:
        return None
    for step in range(1, n_steps + 1):
        gradient = mu * (S @ (W - identity) + lambda1 * np.sign(W)) + 2 * W * inverse.T
        mean = 0.99 * mean + 0.01 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        move = mean / (1 - 0.99**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        while (inverse := np.linalg.inv(s * identity - (W - rate * move) ** 2)).min() < -1e-16:
            if s <= 0.9:
                return None
            rate /= 2
        W = W - rate * move
        if step % 1000 == 0:
            fit = ((W - identity) * (S @ (W - identity))).sum() / 2 + lambda1 * np.abs(W).sum()
            value = mu * fit + np.linalg.slogdet(s * inverse)[1]
            if abs(value / last - 1) <= 1e-6:
                break
            last = value
    return W


def dagma(X, lambda1=0.03, lr=3e-4, warm_iter=30_000, max_iter=60_000):
    """Return the weights before thresholding."""
    S = np.cov(X.T, bias=True)
    W = np.zeros_like(S)
    for stage, s in enumerate([1.0, 0.9, 0.8, 0.7, 0.6]):
        rate, n_steps = lr, warm_iter if stage < 4 else max_iter
        while (moved := dagma_stage(W, S, lambda1, 0.1**stage, s, rate, n_steps)) is None:
            rate, s = rate / 2, s + 0.1
        W = moved
    return W


def prune(W, threshold=0.3):
    """Zero the small weights, then the weakest edge on any cycle until none is left."""
    W = np.where(np.abs(W) < threshold, 0, W)
    while True:
        component = connected_components(W != 0, connection="strong")[1]
        on_cycle = (W != 0) & (component[:, None] == component)
        if not on_cycle.any():
            return W
        W.flat[np.where(on_cycle, np.abs(W), np.inf).argmin()] = 0


def prune_golem(W, threshold=0.3):
    """Zero the small weights, then the weakest of all until no cycle is left."""
    W = np.where(np.abs(W) < threshold, 0, W)
    while connected_components(W != 0, connection="strong")[0] < len(W):
        W.flat[np.where(W != 0, np.abs(W), np.inf).argmin()] = 0
    return W
