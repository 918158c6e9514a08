#include <algorithm>
#include <cmath>

#include "moments/series.hpp"
#include "runtime/parallel.hpp"
#include "sortability/scores.hpp"
#include "varsort/uncertainty.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr Index kBlock = 64, kLeastRowsForNormality = 20;

// For each standardized column, its mean third or fourth power.
template <bool IsFourth>
std::vector<double> mean_powers(const Statistics& statistics, const Job& job) {
  const StandardizedData& data = statistics.require_data(IsFourth ? "kurtosis" : "skewness");
  statistics.require_variation(job);
  const Index n = data.values.rows(), d = data.values.cols();
  std::vector<double> means(d);
  run_workers(job, divide_up(d, kBlock), 0.5 * product(n, d), [&](Tasks& tasks) {
    auto block = Dense::zeros(kBlock, kBlock);
    for (Index task = 0; tasks.next(task);) {
      const Index col = task * kBlock, n_cols = std::min(kBlock, d - col);
      double sums[kBlock] = {};
      for (Index row = 0; row < n; row += kBlock) {
        const Index n_rows = std::min(kBlock, n - row);
        data.copy_block(row, n_rows, col, n_cols, block.data(), block.stride(), 1);
        for (Index i = 0; i < n_rows; ++i) {
          const double* x = block[i];
#pragma omp simd
          for (Index j = 0; j < kBlock; ++j)
            sums[j] += x[j] * x[j] * (IsFourth ? x[j] * x[j] : x[j]);
        }
        if (row % (1024 * kBlock) == 0) tasks.checkpoint();
      }
      for (Index j = 0; j < n_cols; ++j) means[col + j] = sums[j] / product(n);
    }
  });
  return means;
}

std::vector<double> nearness(std::vector<double> values, double normal) {
  for (double& value : values) value = -std::abs(value - normal);
  return values;
}

// D'Agostino's (1970) transform of a normal sample's skewness to a standard normal.
double skewness_z(double skewness, double n) {
  const double y = skewness * std::sqrt((n + 1) * (n + 3) / (6 * (n - 2)));
  const double beta =
      3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9));
  const double w2 = std::sqrt(2 * (beta - 1)) - 1;
  return std::asinh(y * std::sqrt((w2 - 1) / 2)) / std::sqrt(std::log(w2) / 2);
}

// Anscombe and Glynn's (1983) transform of its mean fourth power.
double kurtosis_z(double fourth, double n) {
  const double variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) * (n + 1) * (n + 3) * (n + 5));
  const double x = (fourth - 3 * (n - 1) / (n + 1)) / std::sqrt(variance);
  const double skew = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9)) *
                      std::sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)));
  const double a = 6 + 8 / skew * (2 / skew + std::sqrt(1 + 4 / (skew * skew)));
  const double base = 1 + x * std::sqrt(2 / (a - 4));
  if (base <= 0) return -HUGE_VAL;
  return (1 - 2 / (9 * a) - std::cbrt((1 - 2 / a) / base)) / std::sqrt(2 / (9 * a));
}

double bonferroni_p(const std::vector<double>& values, double (*to_z)(double, double), Index n) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(to_z(value, product(n))));
  return std::min(1.0, product(values.size()) * std::erfc(most / std::sqrt(2.0)));
}

}  // namespace

std::vector<double> mean_fourth_powers(const Statistics& statistics, const Job& job) {
  return mean_powers<true>(statistics, job);
}

std::vector<double> minus_kurtosis(const Statistics& statistics, const Job& job) {
  return nearness(mean_powers<true>(statistics, job), 3);
}

std::vector<double> minus_skewness(const Statistics& statistics, const Job& job) {
  return nearness(mean_powers<false>(statistics, job), 0);
}

}  // namespace internal

NormalityTest normality_test(const Moments& moments, const Context& context) {
  using internal::bonferroni_p;
  using internal::mean_powers;
  const internal::Statistics& statistics =
      internal::independent_part(moments.statistics(), context);
  const Index n = statistics.require_data("a test of normality").values.rows();
  if (n < internal::kLeastRowsForNormality) return {};
  return {bonferroni_p(mean_powers<false>(statistics, context), internal::skewness_z, n),
          bonferroni_p(mean_powers<true>(statistics, context), internal::kurtosis_z, n)};
}

}  // namespace varsort
