#pragma once

#include <functional>
#include <vector>

#include "optimize/problem.hpp"
#include "optimize/working_set.hpp"

namespace varsort::internal {

// What does not depend on the penalty.
struct Terms {
  double loss = 0, l1_term = 0, h = 0;
};

struct Penalty {
  double rho, alpha;

  double objective(const Terms& at) const {
    return at.loss + at.l1_term + at.h * (rho * at.h / 2 + alpha);
  }
  // The objective's derivative in h.
  double slope(const Terms& at) const { return rho * at.h + alpha; }
};

// Minimises the augmented Lagrangian by orthant-wise L-BFGS (Andrew and Gao, 2007).
//
// The problem is badly scaled: an entry that would close a cycle has a curvature that grows with
// rho, and the others do not. So the initial Hessian, renewed at each step, is
// diag(loss'' + 2 (rho h + alpha) h_slopes) + rho grad h grad h'.
class Lbfgs {
 public:
  struct Goal {
    // A solve ends when the objective stops falling by more than this share a step.
    double tolerance;
    // It is given up once h has plainly settled above this.
    double most_h;
  };
  struct Outcome {
    Terms terms;
    bool is_minimum;
  };

  Lbfgs(const Problem& problem, const Job& job);

  // Moves `weights` downhill, until the goal or `should_stop` ends it.
  Outcome minimise(Dense& weights, const Penalty& penalty, const Goal& goal,
                   const std::function<bool()>& should_stop);

  Index n_evaluations() const { return n_evaluations_; }
  void set_job(const Job& job) { job_ = job; }

 private:
  // A value for each member of the working set, and zeros up to a whole vector.
  using Values = Buffer<double>;
  struct Pair {
    Values step, change;
    double inverse_curvature, share;
  };

  Weights as_weights(const Dense& matrix, const double* values);
  Terms start(Dense& weights);
  Terms evaluate(const double* values, Dense& weights);
  void take_in(Index first, const Dense& weights);
  bool is_mostly_zero() const;
  void prepare(const Dense& weights, const Penalty& penalty, bool has_stepped);
  void find_direction(double rho);
  bool search_line(const Penalty& penalty, double least_gain, Dense& weights);
  Pair& pair(Index age) { return history_[(newest_ + history_.size() - age) % history_.size()]; }

  Problem problem_;
  Job job_;
  WorkingSet members_;
  Index width_ = 0;
  bool is_sparse_ = false;
  // The gradient is that of the last evaluation.
  Dense all_gradients_, all_curvatures_;
  Terms terms_;
  Values weights_, trial_, l1_factors_, loss_gradient_, loss_curvatures_, h_slopes_;
  // Of the smooth part; of the whole, one-sided at zero; of h.
  Values gradient_, steepest_, h_gradient_;
  Values inverse_diagonal_, direction_;
  std::vector<Values*> all_values_;
  std::vector<Pair> history_;
  Index newest_ = 0, n_pairs_ = 0, n_evaluations_ = 0;
};

}  // namespace varsort::internal
