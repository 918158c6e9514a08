#include "learn/continuous/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "linalg/linalg.hpp"

namespace varsort::internal {

GaussianLikelihood::GaussianLikelihood(const Dense& covariance, bool equal_variances)
    : covariance_(covariance),
      equal_variances_(equal_variances),
      inverse_(Dense::zeros(covariance.rows(), covariance.rows())),
      residual_variances_(covariance.stride()),
      precisions_(covariance.stride()) {}

bool GaussianLikelihood::differentiate(const Dense& weights, Dense& gradient, const Job& job) {
  const Index d = weights.rows(), width = padded(d);
  // Column j of S (W - I) is minus the covariance of each variable with j's residual.
  std::transform(covariance_.data(), covariance_.data() + gradient.size(), gradient.data(),
                 std::negate());
  multiply(covariance_, weights, gradient, Update::add, job);
  double *variances = residual_variances_.data(), *precisions = precisions_.data();
  std::fill_n(variances, width, 0.0);
  for (Index i = 0; i < d; ++i) {
    const double *weight = weights[i], *slope = gradient[i];
#pragma omp simd
    for (Index j = 0; j < width; ++j) variances[j] += weight[j] * slope[j];
  }
  for (Index j = 0; j < d; ++j) variances[j] -= gradient[j][j];
  const double mean = std::accumulate(variances, variances + d, 0.0) / static_cast<double>(d);
  bool is_positive = true;
  for (Index j = 0; j < d; ++j) {
    precisions[j] = 1 / (equal_variances_ ? mean : variances[j]);
    is_positive = is_positive && precisions[j] > 0;
  }

  // The gradient of -log|det(I - W)| is the inverse of (I - W)'.
  transpose(weights, inverse_, -1);
  for (Index i = 0; i < d; ++i) inverse_[i][i] = 1;
  invert_in_place(inverse_, pivots_, job);
  for (Index i = 0; i < d; ++i) {
    const double* inverse = inverse_[i];
    double* slope = gradient[i];
#pragma omp simd
    for (Index j = 0; j < width; ++j) slope[j] = slope[j] * precisions[j] + inverse[j];
  }
  return is_positive;
}

double GaussianLikelihood::value() const {
  const Index d = covariance_.rows();
  double total = 0;
  for (Index j = 0; j < d; ++j) {
    const double squares = (equal_variances_ ? static_cast<double>(d) : 1) / precisions_[j];
    total += std::log(squares) / 2 - std::log(std::abs(pivots_[j]));
  }
  return total;
}

}  // namespace varsort::internal
