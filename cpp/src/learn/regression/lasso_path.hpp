#pragma once

#include <vector>

#include "learn/regression/subset_regression.hpp"

namespace varsort::internal {

// A coefficient on the standardized scale, by position among the candidates.
struct Term {
  Index candidate;
  double coefficient;
};

// LARS with drops (Efron et al. 2004) for  min |y - X b|^2 / 2 + lambda sum |b_j| / weight_j.
//
// Between two knots, the solution is the least-squares fit on the active set minus lambda times a
// fixed slope. So each knot follows from the active set and its signs alone, and errors in earlier
// knots do not add up. Tied events become steps of length zero.
class LassoPath {
 public:
  // Starts above the first knot. `weights` has one entry for each candidate.
  void start(Geometry geometry, Index target, Index n_candidates, double floor,
             const double* weights);
  // Moves down to the next knot. Returns false if the path has ended.
  bool advance();

  double lambda() const { return lambda_; }
  // The residual variance above the floor.
  double excess() const { return fit_.excess() + lambda_ * lambda_ * curvature_; }
  Index n_nonzero() const { return n_nonzero_; }
  void copy_terms(std::vector<Term>& terms) const;

 private:
  // What happens at the knot below the present segment.
  struct Event {
    double lambda;
    Index candidate;  // that enters, or -1
    Index slot;       // that leaves, or -1
  };

  void apply(const Event& event);
  Event find_event(double slope_step);
  bool is_zero(Index slot) const;

  SubsetRegression fit_;
  const double* weights_ = nullptr;
  Index width_ = 0, n_nonzero_ = 0;
  double lambda_ = 0, curvature_ = 0, squared_rounding_ = 0;
  Event event_{};
  // For each member: how its coefficient falls with lambda, and sign / weight.
  std::vector<double> slopes_, penalties_;
  // Rows, for each candidate: how its correlation grows with lambda; its weight, or 0 if active.
  Dense wide_;
};

}  // namespace varsort::internal
