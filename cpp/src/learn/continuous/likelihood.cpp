#include "learn/continuous/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "learn/continuous/losses.hpp"
#include "linalg/linalg.hpp"

namespace varsort::internal {

GolemObjective::GolemObjective(const Dense& covariance)
    : covariance_(covariance),
      acyclicity_(covariance),
      back_walks_(Dense::zeros(covariance.rows(), covariance.rows())),
      inverse_(Dense::zeros(covariance.rows(), covariance.rows())),
      residual_variances_(covariance.stride()),
      precisions_(covariance.stride()) {}

bool GolemObjective::differentiate(const Dense& weights, const Terms& terms, Dense& gradient,
                                   const Job& job) {
  const Index d = weights.rows();
  rough_h_ = acyclicity_.evaluate(weights, back_walks_, job);
  residual_covariances(covariance_, weights, gradient, job);
  double* variances = residual_variances_.data();
  std::fill_n(variances, padded(d), 0.0);
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; j += kLanes)
      store(variances + j, load(variances + j) + load(weights[i] + j) * load(gradient[i] + j));
  }
  for (Index j = 0; j < d; ++j) variances[j] -= gradient[j][j];
  const double mean = std::accumulate(variances, variances + d, 0.0) / static_cast<double>(d);
  bool is_positive = true;
  for (Index j = 0; j < d; ++j) {
    precisions_[j] = 1 / (terms.equal_variances ? mean : variances[j]);
    is_positive = is_positive && precisions_[j] > 0;
  }

  // The gradient of -log|det(I - W)| is the inverse of (I - W)'.
  transpose(weights, inverse_, -1);
  for (Index i = 0; i < d; ++i) inverse_[i][i] = 1;
  invert_in_place(inverse_, pivots_, job);

  Doubles total{};
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; j += kLanes) {
      const Doubles weight = load(weights[i] + j);
      Doubles slope = load(gradient[i] + j) * load(&precisions_[j]) + load(inverse_[i] + j) +
                      2 * terms.lambda2 * weight * load(back_walks_[i] + j);
      slope += weight == 0 ? Doubles{} : times_sign(broadcast(terms.lambda1), weight);
      store(gradient[i] + j, lane_numbers() == static_cast<double>(i - j) ? Doubles{} : slope);
      total += slope * slope;
    }
  }
  return is_positive && std::isfinite(sum(total) + rough_h_);
}

double GolemObjective::calibrated_h(const Dense& weights, const Job& job) {
  return acyclicity_.calibrate(weights, rough_h_, job);
}

double GolemObjective::value(const Dense& weights, const Terms& terms, double h) const {
  const Index d = weights.rows();
  double total = terms.lambda2 * h;
  for (Index i = 0; i < d; ++i) {
    total += std::log((terms.equal_variances ? static_cast<double>(d) : 1) / precisions_[i]) / 2 -
             std::log(std::abs(pivots_[i]));
    for (Index j = 0; j < d; ++j) total += terms.lambda1 * std::abs(weights[i][j]);
  }
  return total;
}

}  // namespace varsort::internal
