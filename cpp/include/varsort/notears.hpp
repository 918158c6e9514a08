// NOTEARS (Zheng, Aragam, Ravikumar and Xing, 2018): minimise loss(W) + lambda1 |W|_1 subject to
// h(W) = tr exp(W o W) - d = 0. The outer loop is the authors' augmented Lagrangian. The inner
// solver is an orthant-wise L-BFGS, not their L-BFGS-B, and can reach other local minima.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/moments.hpp"

namespace varsort {

/// With M = X W:
enum class LossType : std::uint8_t {
  l2,        ///< |X - M|^2 / 2n on centred data. A covariance matrix is enough.
  logistic,  ///< sum(log(1 + exp M) - X o M) / n, for data of 0s and 1s.
  poisson,   ///< sum(exp M - X o M) / n, for counts.
};

enum class StopReason : std::uint8_t {
  converged,   ///< h reached h_tol.
  max_iter,    ///< The rounds ran out.
  rho_max,     ///< The penalty reached its limit, as it does on data of a very large scale.
  time_limit,  ///< The time ran out.
  stalled,     ///< h reached h_tol, but the last inner solve stopped short of a minimum.
};

struct NotearsOptions {
  /// A larger value gives a sparser graph, and a faster solve.
  double lambda1 = 0.1;
  LossType loss_type = LossType::l2;
  /// The most updates of the multiplier.
  Index max_iter = 100;
  double h_tol = 1e-8;
  double rho_max = 1e16;
  /// Weights of smaller magnitude are dropped at the end.
  double w_threshold = 0.3;
  /// Edges whose weights stay zero.
  std::vector<Edge> forbidden;
  /// In seconds. A result cut short by it depends on the machine.
  std::optional<double> time_limit;
  /// Edges that the result must have. They bear no l1 penalty, and must form a DAG.
  std::vector<Edge> required = {};
};

/// What NOTEARS, GOLEM and DAGMA share.
struct ContinuousResult {
  /// Always a DAG.
  Graph graph;
  /// Before the threshold. Row i, column j is the edge i -> j.
  Matrix weights;
  /// h at `weights`.
  double h = 0;
  /// At `weights`. For NOTEARS, loss + lambda1 |W|_1.
  double objective = 0;
  /// Edges above the threshold that were dropped to leave a DAG, weakest first.
  std::vector<Edge> dropped_edges;
};

struct NotearsResult : ContinuousResult {
  Index n_rounds = 0;
  Index n_evaluations = 0;
  double rho = 1;
  StopReason stop_reason = StopReason::converged;
};

/// Each evaluation takes O(d^3), or O(d non-zeros) while W is sparse, plus O(n d^2) unless the loss
/// is l2. Memory is about 40 d^2 doubles, plus a copy of the data unless the loss is l2. The data
/// are never rescaled. Throws if the data do not suit the loss.
NotearsResult notears(const Moments& moments, const NotearsOptions& options = {},
                      const Context& context = {});

}  // namespace varsort
