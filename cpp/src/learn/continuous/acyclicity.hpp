#pragma once

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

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

// h(W) = tr exp(W o W) - d, whose gradient is 2 W o back_walks.
//
// Near a DAG, bounds by norm ask for far more squarings than are needed. So evaluate() uses as few
// as calibrate() has found to be enough, and single precision where the weights allow.
class Acyclicity {
 public:
  // The relative error in h that calibrate() allows.
  static constexpr double kTolerance = 1e-4;

  Acyclicity(const Dense& covariance);

  // Returns h, and writes the transpose of exp(W o W) - I.
  double evaluate(const Dense& weights, Dense& back_walks, const Job& job);
  // Returns h in full precision. If `rough_h`, which evaluate() gave for the same weights, is
  // further from it than kTolerance, later evaluations become more precise.
  double calibrate(const Dense& weights, double rough_h, const Job& job);
  // Changes whenever evaluations become more precise.
  int level() const { return n_squarings_ + (is_single_ ? 0 : 1); }

 private:
  WalkSums<float> single_;
  WalkSums<double> full_;
  bool is_single_;
  int n_squarings_ = 1;
};

}  // namespace varsort::internal
