// What the optimisers know of a problem. Here weights go by target: they have a row for each
// variable, and a column for each as a cause. Any further columns, such as lagged causes, take no
// part in the constraint.
#pragma once

#include <cstdint>
#include <vector>

#include "linalg/dense.hpp"
#include "linalg/sparse.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

struct Weights {
  Weights(const Dense& values, const SparseRows<double>* non_zeros = nullptr)
      : matrix(values), sparse(non_zeros) {}

  const Dense& matrix;
  // The same values, if so many are zero that this pays.
  const SparseRows<double>* sparse;
};

struct Entry {
  std::int32_t row, col;
};

// A smooth measure of misfit.
class Loss {
 public:
  virtual ~Loss() = default;
  virtual double evaluate(Weights weights, Dense& gradient, const Job& job) = 0;
  // Writes the second derivative in each weight.
  virtual void curvature(const Dense& weights, Dense& curvatures, const Job& job) = 0;
};

// A function h of the squared weights, which is 0 on DAGs and positive elsewhere.
class Constraint {
 public:
  virtual ~Constraint() = default;
  // Chooses how to evaluate h for sparse weights with about this many entries. Rough values from
  // before and after this call cannot be compared.
  virtual void plan(Index n_entries) = 0;
  // Returns h, perhaps roughly.
  virtual double evaluate(Weights weights, const Job& job) = 0;
  // Writes the derivatives of the last h in these squared weights. So its gradient is
  // 2 weights o slopes.
  virtual void copy_slopes(const std::vector<Entry>& entries, double* slopes) const = 0;
  // Gives h in full precision. `rough_h` is what evaluate() gave for the same weights, and if it
  // is far off, later evaluations become more precise.
  virtual double calibrate(const Dense& weights, double rough_h, const Job& job) = 0;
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
