// DAGMA (Bello, Aragam and Ravikumar, 2022): minimise mu (loss(W) + lambda1 |W|_1) + h(W), with
// h(W) = -log det(s I - W o W) + d log s, by Adam, in stages of falling mu.
#pragma once

#include <vector>

#include "varsort/notears.hpp"

namespace varsort {

/// The names and the defaults are those of the authors' package.
struct DagmaOptions {
  double lambda1 = 0.03;
  /// l2 or logistic.
  LossType loss_type = LossType::l2;
  /// Weights of smaller magnitude are dropped at the end, and then the weakest edge on any cycle.
  double w_threshold = 0.3;
  /// The number of stages.
  Index T = 5;
  /// mu starts at the first, and each stage multiplies it by the second.
  double mu_init = 1, mu_factor = 0.1;
  /// For each stage. The last value also serves any further stages.
  std::vector<double> s = {1, 0.9, 0.8, 0.7, 0.6};
  /// The most steps of each early stage, and of the last.
  Index warm_iter = 30000, max_iter = 60000;
  /// A stage ends when this many steps change its objective by a relative 1e-6 or less.
  Index checkpoint = 1000;
  /// Adam's rate and decays.
  double lr = 3e-4, beta_1 = 0.99, beta_2 = 0.999;
  /// Edges whose weights stay zero.
  std::vector<Edge> exclude_edges;
  /// Edges for which the l1 term is a reward. That favours them, but does not force them.
  std::vector<Edge> include_edges;
};

/// `h` is the log-determinant at the last s, and `objective` is loss + lambda1 |W|_1. As the
/// authors do, it lets a node have a weight on itself, which `weights` shows and `graph` does not.
struct DagmaResult : ContinuousResult {
  /// Over all stages, with those that were started again.
  Index n_steps = 0;
  /// Whether it stopped early, because no step could be kept finite and within the domain of h.
  bool overflowed = false;
};

/// Each step takes O(d^3). Memory is about 12 d^2 doubles. The data are never rescaled.
DagmaResult dagma(const Moments& moments, const DagmaOptions& options = {},
                  const Context& context = {});

}  // namespace varsort
