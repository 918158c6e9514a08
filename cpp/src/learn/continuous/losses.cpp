#include "learn/continuous/losses.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "linalg/linalg.hpp"
#include "runtime/errors.hpp"

namespace varsort::internal {
namespace {

class SquaredLoss final : public Loss {
 public:
  explicit SquaredLoss(const Dense& covariance) : covariance_(covariance) {}

  double evaluate(const Dense& weights, Dense& gradient, const Job& job) override {
    residual_covariances(covariance_, weights, gradient, job);
    double total = dot(weights.data(), gradient.data(), weights.size());
    for (Index i = 0; i < weights.cols(); ++i) total -= gradient[i][i];
    return total / 2;
  }

  void curvature(const Dense& /*weights*/, Dense& curvatures, const Job& /*job*/) override {
    for (Index i = 0; i < curvatures.rows(); ++i)
      std::fill_n(curvatures[i], curvatures.cols(), covariance_[i][i]);
  }

 private:
  const Dense& covariance_;
};

}  // namespace

Dense covariance_of(const Statistics& statistics, const Job& job) {
  const Index d = statistics.n_nodes();
  const std::vector<double>& deviations = statistics.deviations;
  for (Index j = 0; j < d; ++j) {
    // The solvers square gradients, which are themselves of the size of a variance.
    if (deviations[j] > 1e60 || (deviations[j] > 0 && deviations[j] < 1e-60)) {
      fail("column ", job.name(j), " of X has the standard deviation ", deviations[j],
           ", which is outside 1e-60 to 1e60; rescale the data");
    }
  }
  const Dense& correlations = statistics.correlations(job);
  auto covariance = Dense::zeros(d, d);
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j < d; ++j)
      covariance[i][j] = correlations[i][j] * (deviations[i] * deviations[j]);
  }
  return covariance;
}

std::unique_ptr<Loss> make_loss(LossType type, const Statistics& statistics,
                                const Dense& covariance, const Job& job) {
  if (type == LossType::l2) return std::make_unique<SquaredLoss>(covariance);
  if (!statistics.data || statistics.rescaled) {
    fail("the logistic and poisson losses need the raw data; moments are enough only for l2");
  }
  return make_generalized_loss(type == LossType::logistic, statistics.data->values, job);
}

void residual_covariances(const Dense& covariance, const Dense& weights, Dense& result,
                          const Job& job) {
  for (Index i = 0; i < result.rows(); ++i) {
    std::transform(covariance[i], covariance[i] + result.cols(), result[i], std::negate());
    std::fill(result[i] + result.cols(), result[i] + result.stride(), 0.0);
  }
  multiply(covariance, weights, result, Update::add, job);
}

}  // namespace varsort::internal
