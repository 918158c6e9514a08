#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// GOLEM's negative log-likelihood of a linear Gaussian model:  L(W) - log|det(I - W)|.
class GaussianLikelihood {
 public:
  // Keeps a reference to `covariance`.
  GaussianLikelihood(const Dense& covariance, bool equal_variances);

  // Writes the gradient. Returns false if a residual variance is not positive.
  bool differentiate(const Dense& weights, Dense& gradient, const Job& job);
  // At the weights that were last differentiated. It is apart, since Adam needs no values.
  double value() const;

 private:
  const Dense& covariance_;
  bool equal_variances_;
  Dense inverse_;
  std::vector<double> residual_variances_, precisions_, pivots_;
};

}  // namespace varsort::internal
