#pragma once

#include <functional>
#include <vector>

#include "learn/continuous/acyclicity.hpp"
#include "learn/continuous/losses.hpp"

namespace varsort::internal {

// Weights, and everything about them that does not depend on the penalty.
struct Iterate {
  explicit Iterate(Index d);
  void copy_from(const Iterate& other);

  Dense weights, loss_gradient, back_walks;
  double loss = 0, l1_norm = 0, h = 0;
};

struct Penalty {
  double lambda1, rho, alpha;

  double objective(const Iterate& at) const {
    return at.loss + lambda1 * at.l1_norm + at.h * (rho * at.h / 2 + alpha);
  }
  // The objective's derivative in h.
  double slope(const Iterate& at) const { return rho * at.h + alpha; }
};

// Minimises the augmented Lagrangian by orthant-wise L-BFGS (Andrew and Gao, 2007).
//
// The problem is badly scaled: an entry that would close a cycle has a curvature that grows with
// rho, and the others do not. So the initial Hessian, renewed at each step, is
// diag(loss'' + 2 (rho h + alpha) back_walks) + rho grad h grad h'.
class LagrangianSolver {
 public:
  // `allowed` is 1 for each weight that may move, and 0 elsewhere. Tolerances are relative to the
  // objective, or to `typical_loss` if that is less.
  LagrangianSolver(Loss& loss, Acyclicity& acyclicity, const Dense& allowed, double typical_loss,
                   const Job& job);

  // Fills in the rest of `at` from its weights.
  void evaluate(Iterate& at);
  // Moves `at` downhill until the objective stops falling by more than `tolerance` a step, or
  // until `should_stop`. Returns false if it stopped short of that.
  bool minimise(Iterate& at, const Penalty& penalty, double tolerance,
                const std::function<bool()>& should_stop);

  Index n_evaluations() const { return n_evaluations_; }
  void set_job(const Job& job) { job_ = job; }

 private:
  struct Pair {
    Dense step, change;
    double inverse_curvature, share;
  };

  void prepare(const Iterate& at, const Penalty& penalty, Pair* newest);
  void find_direction(double rho);
  bool search_line(const Iterate& at, const Penalty& penalty, double least_gain, Dense& step);
  Pair& pair(Index age) { return history_[(newest_ + history_.size() - age) % history_.size()]; }

  Loss& loss_;
  Acyclicity& acyclicity_;
  const Dense& allowed_;
  double typical_loss_;
  Job job_;
  Iterate trial_;
  // Of the smooth part; of the whole, one-sided at zero; of h.
  Dense gradient_, steepest_, h_gradient_;
  Dense loss_curvatures_, inverse_diagonal_, direction_;
  std::vector<Pair> history_;
  Index newest_ = 0, n_pairs_ = 0, n_evaluations_ = 0;
};

}  // namespace varsort::internal
