// Draws that are needed one at a time.
#pragma once

#include "runtime/random.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Throws unless the range holds positive numbers.
void check_range(const char* argument, Range range);

inline double draw_weight(Random& random, const ModelOptions& options) {
  const double magnitude = random.uniform(options.weights.low, options.weights.high);
  const bool is_flipped = random.coin();
  const Signs signs = options.signs.value_or(
      options.mechanism == Mechanism::poisson ? Signs::negative : Signs::fair);
  return (signs == Signs::fair ? is_flipped : signs == Signs::negative) ? -magnitude : magnitude;
}

double draw_normal(Random& random);
double draw_beta(Random& random, double a, double b);
// A function of `uniform` alone. NaN if the rate is too large for a double to hold every count.
double poisson_from_uniform(double uniform, double rate);

}  // namespace varsort::internal
