#include "learn/continuous/acyclicity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "linalg/linalg.hpp"

namespace varsort::internal {
namespace {

// The Taylor polynomial of degree 8 in three products (Bader, Blanes and Casas, 2019).
constexpr double kRoot = 13.30413469565007;  // of 177
constexpr double kX3 = 2.0 / 3;
constexpr double kX1 = kX3 * (1 + kRoot) / 88;
constexpr double kX2 = kX3 * (1 + kRoot) / 352;
constexpr double kX4 = (29 * kRoot - 271) / (315 * kX3);
constexpr double kX5 = 11 * (kRoot - 1) / (1260 * kX3);
constexpr double kX6 = 11 * (kRoot - 9) / (5040 * kX3);
constexpr double kX7 = (89 - kRoot) / (5040 * kX3 * kX3);
constexpr double kY2 = (857 - 58 * kRoot) / 630;

// Enough squarings for double precision, from a bound on the norm of W o W.
int safe_squarings(const Dense& weights) {
  double norm = 0;
  for (Index i = 0; i < weights.cols(); ++i)
    norm = std::max(norm, dot(weights[i], weights[i], weights.stride()));
  return std::clamp(std::ilogb(norm + 1e-30), 0, 200) + 4;
}

}  // namespace

template <class T>
WalkSums<T>::WalkSums(Index d) {
  for (DenseOf<T>* matrix : {&first_, &second_, &fourth_, &scratch_, &sums_})
    *matrix = DenseOf<T>::zeros(d, d);
}

template <class T>
double WalkSums<T>::compute(const Dense& weights, int n_squarings, const Job& job) {
  const Index d = sums_.rows(), width = padded(d), size = sums_.size();
  T *a = first_.data(), *a2 = second_.data(), *a4 = fourth_.data(), *other = scratch_.data();
  T* low_terms = sums_.data();
  const double scale = std::ldexp(1, -n_squarings);
  for (Index i = 0; i < d; ++i) {
    const double* weight = weights[i];
    T* square = first_[i];
#pragma omp simd
    for (Index j = 0; j < width; ++j) square[j] = static_cast<T>(weight[j] * weight[j] * scale);
  }
  multiply(first_, first_, second_, Update::assign, job);
#pragma omp simd
  for (Index i = 0; i < size; ++i) other[i] = T(kX1) * a[i] + T(kX2) * a2[i];
  multiply(second_, scratch_, fourth_, Update::assign, job);
#pragma omp simd
  for (Index i = 0; i < size; ++i) {
    other[i] = T(kX5) * a[i] + T(kX6) * a2[i] + T(kX7) * a4[i];
    a4[i] += T(kX3) * a2[i];
    low_terms[i] = a[i] + T(kY2) * a2[i] + T(kX4) * a4[i];
  }
  multiply(fourth_, scratch_, sums_, Update::add, job);
  for (int round = 0; round < n_squarings; ++round) {
    // (I + F)^2 - I = 2 F + F^2
    std::transform(sums_.data(), sums_.data() + size, scratch_.data(),
                   [](T sum) { return 2 * sum; });
    multiply(sums_, sums_, scratch_, Update::add, job);
    std::swap(sums_, scratch_);
  }
  double h = 0;
  for (Index i = 0; i < d; ++i) h += sums_[i][i];
  return h;
}

template class WalkSums<float>;
template class WalkSums<double>;

Acyclicity::Acyclicity(const Dense& covariance, Index d) : single_(d), full_(d) {
  // Weights are about ratios of spreads, and a float holds only so many of their products.
  double least = HUGE_VAL, most = 0;
  for (Index i = 0; i < d; ++i) {
    if (covariance[i][i] > 0) least = std::min(least, covariance[i][i]);
    most = std::max(most, covariance[i][i]);
  }
  is_single_ = most < 1e10 * least;
}

double Acyclicity::evaluate(const Dense& weights, Dense& slopes, const Job& job) {
  const auto run = [&](auto& walks) {
    const double h = walks.compute(weights, n_squarings_, job);
    transpose(walks.sums(), slopes, 1);
    return h;
  };
  return is_single_ ? run(single_) : run(full_);
}

Constraint::Calibration Acyclicity::calibrate(const Dense& weights, double rough_h,
                                              const Job& job) {
  const int enough = safe_squarings(weights);
  const double h = full_.compute(weights, enough, job);
  constexpr double kNegligible = 1e-30;
  bool has_changed = false;
  while (std::abs(rough_h - h) > kTolerance * h + kNegligible &&
         (n_squarings_ < enough || is_single_)) {
    has_changed = true;
    if (n_squarings_ < enough) {
      ++n_squarings_;
    } else {
      is_single_ = false;
    }
    rough_h = is_single_ ? single_.compute(weights, n_squarings_, job)
                         : full_.compute(weights, n_squarings_, job);
  }
  return {h, has_changed};
}

}  // namespace varsort::internal
