#include "optimize/adam.hpp"

#include <cmath>

#include "optimize/problem.hpp"

namespace varsort::internal {

Adam::Adam(Index rows, Index cols, const AdamOptions& options)
    : options_(options), mean_(Dense::zeros(rows, cols)), square_(Dense::zeros(rows, cols)) {}

void Adam::step(const Dense& from, const Dense& gradient, Dense& to) {
  const double mean_decay = options_.mean_decay, square_decay = options_.square_decay;
  mean_bias_ *= mean_decay;
  square_bias_ *= square_decay;
  const double root = std::sqrt(1 - square_bias_);
  const double rate = options_.rate * root / (1 - mean_bias_), epsilon = 1e-8 * root;
  const double *start = from.data(), *slope = gradient.data();
  double *mean = mean_.data(), *square = square_.data(), *end = to.data();
  const Index size = from.size();
#pragma omp simd
  for (Index i = 0; i < size; ++i) {
    mean[i] = mean_decay * mean[i] + (1 - mean_decay) * slope[i];
    square[i] = square_decay * square[i] + (1 - square_decay) * slope[i] * slope[i];
    end[i] = start[i] - rate * mean[i] / (std::sqrt(square[i]) + epsilon);
  }
}

double Adam::halve_last_step(const Dense& from, Dense& to) {
  for (Index i = 0; i < to.size(); ++i) to.data()[i] = (from.data()[i] + to.data()[i]) / 2;
  return options_.rate /= 2;
}

bool add_penalties(const Dense& weights, const Penalised& objective, Dense& gradient) {
  const double *weight = weights.data(), *h_slope = objective.h_slopes.data();
  const double* l1_factor = objective.l1_factors.data();
  const double loss_factor = objective.loss_factor, h_factor = objective.h_factor;
  double* slope = gradient.data();
  const Index size = weights.size();
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (Index i = 0; i < size; ++i) {
    const double l1 = l1_factor[i], sign = weight[i] == 0 ? 0 : std::copysign(1.0, weight[i]);
    const double whole =
        loss_factor * (slope[i] + l1 * sign) + 2 * h_factor * weight[i] * h_slope[i];
    slope[i] = l1 == kHeldAtZero ? 0 : whole;
    squares += slope[i] * slope[i];
  }
  return std::isfinite(squares);
}

}  // namespace varsort::internal
