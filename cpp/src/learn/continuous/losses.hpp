#pragma once

#include <memory>

#include "linalg/dense.hpp"
#include "moments/statistics.hpp"
#include "varsort/notears.hpp"

namespace varsort::internal {

// The smooth fit term of NOTEARS, on the scale of the data as given.
class Loss {
 public:
  virtual ~Loss() = default;
  virtual double evaluate(const Dense& weights, Dense& gradient, const Job& job) = 0;
  // Writes the second derivative in each weight.
  virtual void curvature(const Dense& weights, Dense& curvatures, const Job& job) = 0;
};

// Throws if a variance is too large or too small to work with.
Dense covariance_of(const Statistics& statistics, const Job& job);

// Throws, naming the place, if the data do not suit the loss. Keeps a reference to `covariance`.
std::unique_ptr<Loss> make_loss(LossType type, const Statistics& statistics,
                                const Dense& covariance, const Job& job);

std::unique_ptr<Loss> make_generalized_loss(bool is_logistic, MatrixView data, const Job& job);

// Writes S (W - I), whose column j is minus the covariance of each variable with j's residual.
void residual_covariances(const Dense& covariance, const Dense& weights, Dense& result,
                          const Job& job);

}  // namespace varsort::internal
