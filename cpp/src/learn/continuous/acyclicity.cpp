#include "learn/continuous/acyclicity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"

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
  for (Index i = 0; i < weights.rows(); ++i)
    norm = std::max(norm,
                    std::inner_product(weights[i], weights[i] + weights.rows(), weights[i], 0.0));
  return std::clamp(std::ilogb(norm + 1e-30), 0, 200) + 4;
}

}  // namespace

template <class T>
WalkSums<T>::WalkSums(Index d, std::vector<Entry> fixed) : fixed_(std::move(fixed)) {
  for (DenseOf<T>* matrix : {&first_, &second_, &fourth_, &scratch_, &sums_})
    *matrix = DenseOf<T>::zeros(d, d);
}

template <class T>
void WalkSums<T>::square(const SparseRows<double>& weights, double scale) {
  const Index d = sums_.rows();
  sparse_.rows = d;
  sparse_.starts.resize(weights.starts.size());
  sparse_.columns.resize(weights.size() + fixed_.size());
  sparse_.values.resize(weights.size() + fixed_.size());
  Index size = 0;
  auto fixed = fixed_.begin();
  for (Index i = 0; i < weights.n_runs(); ++i) {
    for (Index k = weights.starts[i]; k < weights.starts[i + 1]; ++k) {
      sparse_.columns[size] = weights.columns[k];
      sparse_.values[size] = static_cast<T>(weights.values[k] * weights.values[k] * scale);
      size += weights.columns[k] < d;
    }
    for (; fixed != fixed_.end() && fixed->row == i; ++fixed, ++size) {
      sparse_.columns[size] = fixed->col;
      sparse_.values[size] = static_cast<T>(scale);
    }
    sparse_.starts[i + 1] = size;
  }
}

template <class T>
double WalkSums<T>::trace() const {
  double h = 0;
  for (Index i = 0; i < sums_.rows(); ++i) h += sums_[i][i];
  return h;
}

template <class T>
double WalkSums<T>::by_series(const SparseRows<double>& weights, int degree, const Job& job) {
  square(weights, 1);
  sum_exponential_series(sparse_, degree, sums_, job);
  return trace();
}

template <class T>
double WalkSums<T>::by_squaring(Weights weights, int n_squarings, const Job& job) {
  const Index d = sums_.rows(), width = padded(d), size = sums_.size();
  T *a = first_.data(), *a2 = second_.data(), *a4 = fourth_.data(), *other = scratch_.data();
  T* low_terms = sums_.data();
  const double scale = std::ldexp(1, -n_squarings);
  for (Index i = 0; i < d; ++i) {
    const double* weight = weights.matrix[i];
    for (Index j = 0; j < width; j += kLanes) {
      const auto exists = lane_numbers() < static_cast<double>(d - j);
      store_doubles(first_[i] + j,
                    exists ? load(weight + j) * load(weight + j) * scale : Doubles{});
    }
  }
  for (const Entry entry : fixed_) first_[entry.row][entry.col] += static_cast<T>(scale);
  if (weights.sparse) {
    square(*weights.sparse, scale);
    multiply(sparse_, first_, second_, job);
  } else {
    multiply(first_, first_, second_, Update::assign, job);
  }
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
  return trace();
}

template class WalkSums<float>;
template class WalkSums<double>;

Acyclicity::Acyclicity(const Dense& covariance, Index d, const std::vector<Entry>& required)
    : single_(d, required), full_(d, required) {
  // Weights are about ratios of spreads, and a float holds only so many of their products.
  double least = HUGE_VAL, most = 0;
  for (Index i = 0; i < d; ++i) {
    if (covariance[i][i] > 0) least = std::min(least, covariance[i][i]);
    most = std::max(most, covariance[i][i]);
  }
  is_single_ = most < 1e10 * least;
}

void Acyclicity::plan(Index n_entries) {
  const Index d = full_.sums().rows();
  const double series_cost = kSparseCost * (degree_ - 1) * product(n_entries + 4 * d);
  is_series_ = series_cost < (3 + n_squarings_) * product(d, d);
}

double Acyclicity::evaluate(Weights weights, const Job& job) {
  is_series_ = is_series_ && weights.sparse;
  const auto run = [&](auto& walks) {
    return is_series_ ? walks.by_series(*weights.sparse, degree_, job)
                      : walks.by_squaring(weights, n_squarings_, job);
  };
  return is_single_ ? run(single_) : run(full_);
}

void Acyclicity::copy_slopes(const std::vector<Entry>& entries, double* slopes) const {
  const auto copy = [&](const auto& sums) {
    const Index d = sums.rows();
    for (const Entry entry : entries) *slopes++ = entry.col < d ? sums[entry.col][entry.row] : 0;
  };
  is_single_ ? copy(single_.sums()) : copy(full_.sums());
}

void Acyclicity::copy_slopes(Dense& slopes) const {
  is_single_ ? transpose(single_.sums(), slopes, 1) : transpose(full_.sums(), slopes, 1);
}

double Acyclicity::calibrate(const Dense& weights, double rough_h, const Job& job) {
  const int enough = safe_squarings(weights);
  const double h = full_.by_squaring(weights, enough, job);
  constexpr double kNegligible = 1e-30;
  const auto is_off = [&] { return std::abs(rough_h - h) > kTolerance * h + kNegligible; };
  if (is_series_ && is_off()) {
    const SparseRows<double> sparse = sparse_rows(weights);
    // Past a degree, plan() turns to squaring.
    while (is_series_ && is_off()) {
      degree_ += 1 + degree_ / 8;
      plan(sparse.size());
      rough_h = evaluate({weights, &sparse}, job);
    }
  }
  while (is_off() && (n_squarings_ < enough || is_single_)) {
    if (n_squarings_ < enough) {
      ++n_squarings_;
    } else {
      is_single_ = false;
    }
    rough_h = evaluate(weights, job);
  }
  // The series has to keep up with the cycles, which grow longer as h falls.
  if (!is_series_) degree_ = std::max(degree_ + 1, 6 * n_squarings_);
  return h;
}

}  // namespace varsort::internal
