// What the optimisers know of a problem. The weights have a column for each variable, and a row for
// each as a cause. Any further rows, such as lagged causes, take no part in the constraint.
#pragma once

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// A smooth measure of misfit.
class Loss {
 public:
  virtual ~Loss() = default;
  virtual double evaluate(const Dense& weights, Dense& gradient, const Job& job) = 0;
  // Writes the second derivative in each weight.
  virtual void curvature(const Dense& weights, Dense& curvatures, const Job& job) = 0;
};

// A function h of the squared weights, which is 0 on DAGs and positive elsewhere.
class Constraint {
 public:
  struct Calibration {
    double h;
    // Whether evaluate() has become more precise, so that its earlier results are out of date.
    bool has_changed;
  };

  virtual ~Constraint() = default;
  // Returns h, perhaps roughly, and writes its derivative in each squared weight. So its gradient
  // is 2 weights o slopes.
  virtual double evaluate(const Dense& weights, Dense& slopes, const Job& job) = 0;
  // Gives h in full precision. `rough_h` is what evaluate() gave for the same weights.
  virtual Calibration calibrate(const Dense& weights, double rough_h, const Job& job) = 0;
};

// The l1 factor that holds a weight at zero. It is finite, so that its product with zero is zero.
constexpr double kHeldAtZero = 1e300;

// Minimise loss(W) + sum(l1_factors o |W|), subject to h(W) = 0.
struct Problem {
  Loss& loss;
  Constraint& constraint;
  const Dense& l1_factors;
  // Tolerances are relative to the objective, or to this if it is less.
  double typical_loss;
};

}  // namespace varsort::internal
