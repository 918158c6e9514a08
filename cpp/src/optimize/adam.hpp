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
  // Moves `to` halfway back, and halves the rate of all later steps. Returns the new rate.
  double halve_last_step(const Dense& from, Dense& to);

 private:
  AdamOptions options_;
  double mean_bias_ = 1, square_bias_ = 1;
  Dense mean_, square_;
};

// loss_factor (loss(W) + sum(l1_factors o |W|)) + h_factor h(W)
struct Penalised {
  double loss_factor;
  const Dense& l1_factors;
  double h_factor;
  // h's derivative in each squared weight.
  const Dense& h_slopes;
};

// Turns the gradient of the loss into that of the whole, with 0 where a weight is held at zero.
// Returns whether the result is finite.
bool add_penalties(const Dense& weights, const Penalised& objective, Dense& gradient);

}  // namespace varsort::internal
