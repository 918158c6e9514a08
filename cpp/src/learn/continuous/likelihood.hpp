#pragma once

#include <vector>

#include "learn/continuous/acyclicity.hpp"

namespace varsort::internal {

// GOLEM's objective, for the covariance S:  L - log|det(I - W)| + lambda1 |W|_1 + lambda2 h(W).
class GolemObjective {
 public:
  struct Terms {
    bool equal_variances;
    double lambda1, lambda2;
  };

  explicit GolemObjective(const Dense& covariance);

  // Writes the gradient, with a zero diagonal. Returns false if it is not finite.
  bool differentiate(const Dense& weights, const Terms& terms, Dense& gradient, const Job& job);
  // These two concern the weights that were last differentiated.
  double calibrated_h(const Dense& weights, const Job& job);
  double value(const Dense& weights, const Terms& terms, double h) const;

 private:
  const Dense& covariance_;
  Acyclicity acyclicity_;
  Dense back_walks_, inverse_;
  std::vector<double> residual_variances_, precisions_, pivots_;
  double rough_h_ = 0;
};

}  // namespace varsort::internal
