#pragma once

#include "linalg/dense.hpp"
#include "optimize/problem.hpp"

namespace varsort::internal {

// exp(W o W) - I by a Taylor polynomial and repeated squaring. Every term is non-negative, so each
// entry has full relative precision however small it is, and h has no cancellation.
template <class T>
class WalkSums {
 public:
  explicit WalkSums(Index d);
  // Returns h, which is infinite or NaN after an overflow.
  double compute(const Dense& weights, int n_squarings, const Job& job);
  // Entry (i, j) sums the walks from i to j.
  const DenseOf<T>& sums() const { return sums_; }

 private:
  DenseOf<T> first_, second_, fourth_, scratch_, sums_;
};

// h(W) = tr exp(W o W) - d, whose slopes are the transpose of exp(W o W) - I.
//
// Near a DAG, bounds by norm ask for far more squarings than are needed. So evaluate() uses as few
// as calibrate() has found to be enough, and single precision where the weights allow.
class Acyclicity final : public Constraint {
 public:
  // The relative error in h that calibrate() allows.
  static constexpr double kTolerance = 1e-4;

  explicit Acyclicity(const Dense& covariance) : Acyclicity(covariance, covariance.rows()) {}
  // On the first d variables.
  Acyclicity(const Dense& covariance, Index d);

  double evaluate(const Dense& weights, Dense& slopes, const Job& job) override;
  // If `rough_h` is further from h than kTolerance, later evaluations become more precise.
  Calibration calibrate(const Dense& weights, double rough_h, const Job& job) override;

 private:
  WalkSums<float> single_;
  WalkSums<double> full_;
  bool is_single_;
  int n_squarings_ = 1;
};

}  // namespace varsort::internal
