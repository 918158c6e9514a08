#include "moments/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace varsort::internal {
namespace {

constexpr double kStandardizedSpread = 5e-4;
constexpr Index kSampleSide = 48;
constexpr double kFloatEpsilon = std::numeric_limits<float>::epsilon();
// Standardizing in double precision, and our own sums, leave less than this.
constexpr double kDoubleSpread = 5e-13;
// A float32 that is written as text has at most this many digits.
constexpr int kFloatDigits = 9;

// Small values are left out, since a format with significant digits gives them more decimals.
std::vector<double> large_values(MatrixView data, double deviation) {
  std::vector<double> values;
  for (Index i = 0; i < std::min(data.rows(), kSampleSide); ++i) {
    for (Index j = 0; j < std::min(data.cols(), kSampleSide); ++j)
      values.push_back(std::abs(data(i, j)));
  }
  const double least = std::min(deviation, *std::max_element(values.begin(), values.end()) / 2);
  const auto is_small = [&](double value) { return value < least; };
  values.erase(std::remove_if(values.begin(), values.end(), is_small), values.end());
  return values;
}

bool fit_in_bits(const std::vector<double>& values, int n_bits) {
  return std::all_of(values.begin(), values.end(), [&](double value) {
    int exponent = 0;
    const double scaled = std::ldexp(std::frexp(value, &exponent), n_bits);
    return scaled == std::round(scaled);
  });
}

bool are_multiples(const std::vector<double>& values, double step, double epsilon) {
  return std::all_of(values.begin(), values.end(), [&](double value) {
    return std::abs(value - step * std::round(value / step)) <= 2 * epsilon * value;
  });
}

// The largest deviation over the smallest, less 1.
double relative_spread(const std::vector<double>& deviations) {
  const auto [least, most] = std::minmax_element(deviations.begin(), deviations.end());
  return *most == *least ? 0 : (*most - *least) / *least;
}

// The relative spread that standardizing could leave, to judge by the digits of the values.
double spread_from_rounding(MatrixView data, double deviation) {
  const std::vector<double> values = large_values(data, deviation);
  if (fit_in_bits(values, 11)) return kStandardizedSpread;  // half precision
  const auto n = static_cast<double>(data.rows());
  // The errors of a running sum first add up at random, and later all one way.
  const double of_sums = 4 + std::sqrt(n) + n / 100;
  const bool is_float = fit_in_bits(values, std::numeric_limits<float>::digits);
  const double epsilon = is_float ? kFloatEpsilon : std::numeric_limits<double>::epsilon();
  double step = std::pow(10, std::ceil(std::log10(deviation)));
  for (int n_digits = 0; n_digits <= 13; ++n_digits, step /= 10) {
    if (!are_multiples(values, step, epsilon)) continue;
    // Rounding moves a deviation by step / sqrt(12 n) at random. Many columns span 10 times that.
    const double of_decimals = 3 * step / deviation / std::sqrt(n);
    const double of_arithmetic = (n_digits <= kFloatDigits ? kFloatEpsilon : epsilon) * of_sums;
    return kDoubleSpread + of_decimals + of_arithmetic;
  }
  return kDoubleSpread + epsilon * of_sums;
}

}  // namespace

bool are_nearly_equal(const std::vector<double>& deviations) {
  const auto is_near = [&](double deviation) {
    return std::abs(deviation - deviations[0]) <= kStandardizedSpread * deviations[0];
  };
  // The first test mostly ends at the second column.
  return std::all_of(deviations.begin(), deviations.end(), is_near) &&
         relative_spread(deviations) <= kStandardizedSpread;
}

bool are_equal_but_for_rounding(const std::vector<double>& deviations, MatrixView data) {
  if (!are_nearly_equal(deviations)) return false;
  const double spread = relative_spread(deviations);
  return spread <= kDoubleSpread || spread <= spread_from_rounding(data, deviations[0]);
}

bool are_equal_in_covariance(const std::vector<double>& deviations, MatrixView covariance) {
  return relative_spread(deviations) <=
         (covariance.is_float() ? 100 * kFloatEpsilon : kDoubleSpread);
}

}  // namespace varsort::internal
