// GOLEM (Ng, Ghassami and Zhang, 2020): minimise L(W) - log|det(I - W)| + lambda1 |W|_1 +
// lambda2 h(W) by Adam, on centred data.
#pragma once

#include <optional>

#include "varsort/notears.hpp"

namespace varsort {

struct GolemOptions {
  /// True: L = (d / 2) log |X - X W|^2. False: L = sum_j log |X_j - X W_j|^2 / 2, started from the
  /// equal-variance solution, which takes as many steps again.
  bool equal_variances = true;
  /// By default 0.02 for equal variances, and 0.002 otherwise.
  std::optional<double> lambda1;
  double lambda2 = 5;
  double learning_rate = 1e-3;
  Index n_steps = 100000;
  /// Weights of smaller magnitude are dropped at the end, and then, as the authors do, the
  /// weakest of all that remain until the graph is acyclic.
  double w_threshold = 0.3;
};

struct GolemResult : ContinuousResult {
  /// The steps taken, over both stages.
  Index n_steps = 0;
  /// Whether it stopped at the last sound weights because the objective was no longer finite.
  bool overflowed = false;
};

/// Each step takes O(d^3). The objective is given with squared norms divided by n.
/// Throws on a constant column.
GolemResult golem(const Moments& moments, const GolemOptions& options = {},
                  const Context& context = {});

}  // namespace varsort
