#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "optimize/problem.hpp"

namespace varsort::internal {

// exp(A) - I, where A is W o W with 1 added at some fixed entries. Every term is non-negative, so
// each entry has full relative precision however small it is, and h has no cancellation.
template <class T>
class WalkSums {
 public:
  WalkSums(Index d, std::vector<Entry> fixed);
  // These return h, which is infinite or NaN after an overflow.
  // A polynomial of degree 8, and repeated squaring.
  double by_squaring(Weights weights, int n_squarings, const Job& job);
  // The series alone, in sparse products.
  double by_series(const SparseRows<double>& weights, int degree, const Job& job);
  // Entry (i, j) sums the walks from i to j.
  const DenseOf<T>& sums() const { return sums_; }

 private:
  void square(const SparseRows<double>& weights, double scale);
  double trace() const;

  std::vector<Entry> fixed_;
  SparseRows<T> sparse_;
  DenseOf<T> first_, second_, fourth_, scratch_, sums_;
};

// h(W) = tr exp(W o W) - d, whose slopes are the transpose of exp(W o W) - I.
//
// Near a DAG, bounds by norm ask for far more terms than are needed. So evaluate() uses as few as
// calibrate() has found to be enough, and single precision where the weights allow.
class Acyclicity final : public Constraint {
 public:
  // The relative error in h that calibrate() allows.
  static constexpr double kTolerance = 1e-3;

  explicit Acyclicity(const Dense& covariance) : Acyclicity(covariance, covariance.rows(), {}) {}
  // On the first d variables. The `required` entries, sorted by row, count as edges whatever their
  // weights.
  Acyclicity(const Dense& covariance, Index d, const std::vector<Entry>& required);

  void plan(Index n_entries) override;
  double evaluate(Weights weights, const Job& job) override;
  void copy_slopes(const std::vector<Entry>& entries, double* slopes) const override;
  void copy_slopes(Dense& slopes) const;
  double calibrate(const Dense& weights, double rough_h, const Job& job) override;

 private:
  WalkSums<float> single_;
  WalkSums<double> full_;
  bool is_single_, is_series_ = false;
  int n_squarings_ = 1, degree_ = 5;
};

}  // namespace varsort::internal
