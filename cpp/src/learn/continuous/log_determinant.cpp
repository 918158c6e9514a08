#include "learn/continuous/log_determinant.hpp"

#include <algorithm>
#include <cmath>

namespace varsort::internal {
namespace {

template <class T>
bool invert(const Dense& weights, double s, DenseOf<T>& inverse, MMatrixInverter<T>& inverter,
            const Job& job) {
  const Index d = weights.rows();
  for (Index i = 0; i < d; ++i) {
    const double* weight = weights[i];
    T* row = inverse[i];
    for (Index j = 0; j < d; j += kLanes) {
      const auto is_diagonal = lane_numbers() == static_cast<double>(i - j);
      store_doubles(row + j,
                    (is_diagonal ? broadcast(s) : Doubles{}) - load(weight + j) * load(weight + j));
    }
  }
  if (!inverter.invert_in_place(inverse, job)) return false;
  const T* values = inverse.data();
  const Index size = inverse.size();
  T total = 0;
#pragma omp simd reduction(+ : total)
  for (Index i = 0; i < size; ++i) total += values[i];
  if (std::isfinite(total)) return true;
  // The padding must not carry an overflow into the next call.
  inverse.set_zero();
  return false;
}

}  // namespace

LogDeterminant::LogDeterminant(Index d)
    : single_(DenseOf<float>::zeros(d, d)),
      full_(Dense::zeros(d, d)),
      single_inverter_(d),
      full_inverter_(d) {}

bool LogDeterminant::differentiate(const Dense& weights, double s, Dense& slopes, const Job& job) {
  if (invert(weights, s, single_, single_inverter_, job)) {
    transpose(single_, slopes, 1);
    return true;
  }
  single_.set_zero();
  if (!value(weights, s, job)) return false;
  transpose(full_, slopes, 1);
  return true;
}

std::optional<double> LogDeterminant::value(const Dense& weights, double s, const Job& job) {
  if (!invert(weights, s, full_, full_inverter_, job)) return std::nullopt;
  return static_cast<double>(weights.rows()) * std::log(s) - full_inverter_.log_determinant();
}

}  // namespace varsort::internal
