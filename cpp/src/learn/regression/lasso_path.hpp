#pragma once

#include <vector>

#include "learn/regression/subset_regression.hpp"

namespace varsort::internal {

// The solution at one lambda: coefficients on the standardized scale, some of which may be 0.
struct Knot {
  double lambda = 0;
  std::vector<Index> columns;
  std::vector<double> coefficients;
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
  // Moves down to the next knot. The last has a lambda of 0.
  void advance();

  double lambda() const { return now_.lambda; }
  // The residual variance above the floor.
  double excess() const { return fit_.excess() + now_.lambda * now_.lambda * now_.curvature; }
  Index n_nonzero() const { return n_nonzero_; }
  void copy_knot(Knot& knot) const;

  // On the segment that ends here, a member's coefficient is its fitted one minus lambda x slope.
  const SubsetRegression& fit() const { return fit_; }
  const double* slopes() const { return now_.slopes.data(); }
  // The column that is about to enter, or -1.
  Index entering() const {
    return now_.event.position < 0 ? -1 : fit_.column_at(now_.event.position);
  }

  // Lets only these columns enter from here on, besides members that leave. They include
  // entering(). A column's correlation is correlations[j] + lambda growths[j] on this segment.
  void watch(const std::vector<Index>& columns, const double* correlations, const double* growths);
  // Goes back to the knot of the last watch(), which must then be called again.
  void rewind();

 private:
  // What happens at the knot below the present segment.
  struct Event {
    double lambda;
    Index position;  // of the candidate that enters, or -1
    Index slot;      // of the member that leaves, or -1
  };
  // What moves along the path, besides the fit.
  struct State {
    double lambda = 0, curvature = 0;
    Event event{};
    // For each member, then zeros to fill a vector: how its coefficient falls with lambda, and
    // sign / weight.
    std::vector<double> slopes, penalties;
  };

  // Each returns how far the slopes have moved along the fit's direction.
  double enter(Index position);
  double leave(Index slot);
  Event find_event(double slope_step);
  Doubles coefficients_from(Index slot) const;

  SubsetRegression fit_, fit_when_watched_;
  State now_, when_watched_;
  const double* weights_ = nullptr;
  Index n_nonzero_ = 0;
  double squared_rounding_ = 0;
  // Rows, for each candidate: how its correlation grows with lambda; its weight, or 0 if active.
  Dense wide_;
};

}  // namespace varsort::internal
