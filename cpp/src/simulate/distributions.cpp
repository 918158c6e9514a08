#include "simulate/distributions.hpp"

#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/simd.hpp"

namespace varsort::internal {
namespace {

constexpr double kTwoPi = 6.283185307179586;

// Marsaglia and Tsang (2000).
double draw_gamma(Random& random, double shape) {
  const double boost = shape < 1 ? std::pow(random.uniform(), 1 / shape) : 1;
  const double base = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  while (true) {
    const double z = draw_normal(random), cube = std::pow(1 + z / std::sqrt(9 * base), 3);
    if (cube > 0 && std::log(random.uniform()) < z * z / 2 + base * (1 - cube + std::log(cube))) {
      return boost * base * cube;
    }
  }
}

// The log probability of `count`, by Stirling's series in a form that does not cancel.
double log_poisson(double count, double rate) {
  if (count == 0) return -rate;
  const double correction = (1 - 1 / (30 * count * count)) / (12 * count);
  return count - rate - count * std::log1p((count - rate) / rate) - std::log(kTwoPi * count) / 2 -
         correction;
}

// Hoermann's transformed rejection, PTRS (1993).
double draw_large_poisson(Random& random, double rate) {
  const double b = 0.931 + 2.53 * std::sqrt(rate), a = 0.02483 * b - 0.059;
  const double envelope = 1.1239 + 1.1328 / (b - 3.4);
  while (true) {
    const double u = random.uniform() - 0.5, margin = 0.5 - std::abs(u);
    const double count = std::floor((2 * a / margin + b) * u + rate + 0.43);
    const double height = random.uniform() * envelope / (a / (margin * margin) + b);
    if (count >= 0 && std::log(height) <= log_poisson(count, rate)) return count;
  }
}

}  // namespace

void check_range(const char* argument, Range range) {
  if (!(range.low >= 0 && range.low <= range.high && range.high > 0 && std::isfinite(range.high))) {
    fail(argument,
         " must be positive and finite, or a range from at least 0 up to such a number, got (",
         range.low, ", ", range.high, ")");
  }
}

double draw_normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(random.uniform()));
  return radius * std::cos(kTwoPi * random.uniform());
}

double draw_beta(Random& random, double a, double b) {
  const double first = draw_gamma(random, a);
  return first / (first + draw_gamma(random, b));
}

double poisson_from_uniform(double uniform, double rate) {
  if (!(rate < 1e15)) return NAN;
  if (rate >= 30) {
    Random random(bit_cast<Seed>(uniform), Purpose::counts);
    return draw_large_poisson(random, rate);
  }
  int count = 0;
  double chance = std::exp(-rate);
  while (uniform > chance && chance > 1e-18) {
    uniform -= chance;
    chance *= rate / ++count;
  }
  return count;
}

}  // namespace varsort::internal
