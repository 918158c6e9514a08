#pragma once

#include "linalg/dense.hpp"

namespace varsort::internal {

// The defaults are Kingma and Ba's (2015).
struct AdamOptions {
  double rate = 1e-3;
  double mean_decay = 0.9;
  double square_decay = 0.999;
};

class Adam {
 public:
  Adam(Index rows, Index cols, const AdamOptions& options);
  void step(const Dense& from, const Dense& gradient, Dense& to);

 private:
  AdamOptions options_;
  double mean_bias_ = 1, square_bias_ = 1;
  Dense mean_, square_;
};

// Adds the gradient of l1_factor |W|_1 + h_factor h(W), where `slopes` are a Constraint's, and sets
// the diagonal to zero. Returns whether the result is finite.
bool add_penalties(const Dense& weights, double l1_factor, double h_factor, const Dense& slopes,
                   Dense& gradient);

}  // namespace varsort::internal
