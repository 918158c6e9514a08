#include "learn/continuous/losses.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "linalg/linalg.hpp"
#include "runtime/errors.hpp"

namespace varsort::internal {
namespace {

class SquaredLoss final : public Loss {
 public:
  explicit SquaredLoss(const Dense& covariance) : covariance_(covariance) {}

  // The gradient is (W - I) S.
  double evaluate(Weights weights, Dense& gradient, const Job& job) override {
    if (weights.sparse) {
      multiply(*weights.sparse, covariance_, gradient, job);
    } else {
      multiply(weights.matrix, covariance_, gradient, Update::assign, job);
    }
    const Index width = padded(gradient.cols());
    Doubles products{};
    double own = 0;
    for (Index i = 0; i < gradient.rows(); ++i) {
      const double *weight = weights.matrix[i], *covariances = covariance_[i];
      double* slopes = gradient[i];
      Doubles total{};
      for (Index j = 0; j < width; j += kLanes) {
        const Doubles slope = load(slopes + j) - load(covariances + j);
        store(slopes + j, slope);
        total += slope * load(weight + j);
      }
      products += total;
      own += slopes[i];
    }
    return (sum(products) - own) / 2;
  }

  void curvature(const Dense& /*weights*/, Dense& curvatures, const Job& /*job*/) override {
    for (Index j = 0; j < curvatures.cols(); ++j) curvatures[0][j] = covariance_[j][j];
    for (Index i = 1; i < curvatures.rows(); ++i)
      std::copy_n(curvatures[0], curvatures.cols(), curvatures[i]);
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

}  // namespace varsort::internal
