#pragma once

#include <functional>
#include <vector>

#include "optimize/problem.hpp"

namespace varsort::internal {

// Weights, and everything about them that does not depend on the penalty.
struct Iterate {
  explicit Iterate(const Problem& problem);
  void copy_from(const Iterate& other);

  Dense weights, loss_gradient, h_slopes;
  double loss = 0, l1_term = 0, h = 0;
};

struct Penalty {
  double rho, alpha;

  double objective(const Iterate& at) const {
    return at.loss + at.l1_term + at.h * (rho * at.h / 2 + alpha);
  }
  // The objective's derivative in h.
  double slope(const Iterate& at) const { return rho * at.h + alpha; }
};

// Minimises the augmented Lagrangian by orthant-wise L-BFGS (Andrew and Gao, 2007).
//
// The problem is badly scaled: an entry that would close a cycle has a curvature that grows with
// rho, and the others do not. So the initial Hessian, renewed at each step, is
// diag(loss'' + 2 (rho h + alpha) h_slopes) + rho grad h grad h'.
class Lbfgs {
 public:
  Lbfgs(const Problem& problem, const Job& job);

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

  void prepare(const Iterate& at, const Penalty& penalty, bool has_stepped);
  void find_direction(double rho);
  bool search_line(const Iterate& at, const Penalty& penalty, double least_gain, Dense& step);
  Pair& pair(Index age) { return history_[(newest_ + history_.size() - age) % history_.size()]; }

  Problem problem_;
  Job job_;
  Iterate trial_;
  // Of the smooth part; of the whole, one-sided at zero; of h.
  Dense gradient_, steepest_, h_gradient_;
  Dense loss_curvatures_, inverse_diagonal_, direction_;
  std::vector<Pair> history_;
  Index newest_ = 0, n_pairs_ = 0, n_evaluations_ = 0;
};

}  // namespace varsort::internal
