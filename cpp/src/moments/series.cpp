#include "moments/series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/window.hpp"
#include "linalg/linalg.hpp"
#include "moments/factorization.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr Index kRows = 64, kCols = 256;

void check_lengths(const std::vector<Index>& lengths, Index n_rows, Index max_lag) {
  require_at_least("max_lag", max_lag, 1);
  Index n_steps = 0, n_usable = 0;
  for (const Index length : lengths) {
    require_at_least("the length of a series", length, 0);
    n_steps += length;
    n_usable += std::max<Index>(length - max_lag, 0);
  }
  if (n_steps != n_rows) fail("the lengths sum to ", n_steps, ", but there are ", n_rows, " rows");
  if (n_usable < 3) {
    fail("there are too few steps for max_lag=", max_lag, ": only ", n_usable,
         " have all their lags, and 3 are needed");
  }
}

// Calls visit(col, n_cols, block, n_rows) on standardized blocks, each column's from the top down.
// A block starts with `overlap` rows of the one before.
template <class Visit>
void for_each_block(const StandardizedData& data, Index overlap, const Job& job,
                    const Visit& visit) {
  const Index n = data.rows(), d = data.cols();
  run_workers(job, divide_up(d, kCols), 0.5 * product(n, d), [&](Tasks& tasks) {
    auto block = Dense::zeros(kRows, std::min(d, kCols));
    for (Index task = 0; tasks.next(task);) {
      const Index col = task * kCols, n_cols = std::min(kCols, d - col);
      for (Index row = 0; row + overlap < n; row += kRows - overlap) {
        const Index n_rows = std::min(kRows, n - row);
        data.copy_block(row, n_rows, col, n_cols, block.data(), block.stride(), 1);
        visit(col, n_cols, block, n_rows);
        tasks.checkpoint();
      }
    }
  });
}

}  // namespace

Series::Series(const Statistics& rows, Index max_lag, const std::vector<Index>& lengths,
               const Job& job) {
  const Index d = rows.n_nodes();
  require_memory(64 * product(d, max_lag + 1), "the lagged columns");
  StandardizedData& data =
      design.data.emplace(rows.require_data("a time series").lagged(max_lag, lengths));
  // A lag leaves out a few rows, and so moves a column's mean and spread a little.
  std::vector<double> sums(data.cols()), squares(data.cols());
  for_each_block(data, 0, job, [&](Index col, Index n_cols, const Dense& block, Index n_rows) {
    double *sum = &sums[col], *square = &squares[col];
    for (Index i = 0; i < n_rows; ++i) {
      const double* x = block[i];
#pragma omp simd
      for (Index j = 0; j < n_cols; ++j) {
        sum[j] += x[j];
        square[j] += x[j] * x[j];
      }
    }
  });
  for (Index j = 0; j < data.cols(); ++j) {
    const double mean = sums[j] / product(data.rows()), square = squares[j] / product(data.rows());
    const double variance = square - mean * mean;
    const double spread = variance > 1e-13 * square ? std::sqrt(variance) : 0;
    data.shifts[j] += mean * rows.deviations[j % d];
    data.factors[j] = spread > 0 ? data.factors[j] / spread : 0;
    design.deviations.push_back(spread * rows.deviations[j % d]);
    design.resolutions.push_back(rows.resolutions[j % d] / (spread > 0 ? spread : 1));
  }
  design.n_samples = data.rows();
  design.start_cache();
}

Series::Series(const Series& raw, const std::vector<double>& deviations) : design(raw.design) {
  for (std::size_t j = 0; j < design.deviations.size(); ++j)
    design.deviations[j] /= deviations[j % deviations.size()];
  design.rescaled = true;
}

Statistics Series::compute_innovations(const Job& job) const {
  const StandardizedData& data = design.require_data("a time series");
  const Index n = data.rows(), d = data.values.cols(), n_lagged = data.cols() - d;
  if (n < n_lagged + d + 2) {
    fail("it needs more steps than lagged columns: ", n_lagged + d + 2,
         " with all their lags, but there are ", n);
  }
  const Context quiet{job.n_threads(), [&](double) { job.poll(0); },
                      [&](Index node) { return job.name(node); }};
  const Context lagged = naming_lags(quiet, d);
  design.require_variation(lagged);
  std::vector<Node> columns(data.cols());
  std::iota(columns.begin(), columns.end(), 0);
  std::rotate(columns.begin(), columns.begin() + d, columns.end());
  const Factorization all(design, columns, lagged);

  // The design times this is the residuals: the identity, above minus the coefficients R11^-1 R12.
  auto weights = Dense::zeros(data.cols(), d), crossed = Dense::zeros(n_lagged, d);
  for (Index j = 0; j < d; ++j) weights[j][j] = 1;
  for (Index i = 0; i < n_lagged; ++i) std::copy_n(all.factor[i] + n_lagged, d, crossed[i]);
  parallel_ranges(lagged, n_lagged, 16, 0.1 * product(n_lagged, n_lagged, d),
                  [&](Index begin, Index end) {
                    for (Index i = begin; i < n_lagged; ++i) {
                      for (Index j = begin; j < std::min(end, i + 1); ++j)
                        add_scaled(weights[d + j], -all.inverse[i][j], crossed[i], padded(d));
                    }
                  });
  residuals_ = Matrix(n, d);
  run_workers(lagged, divide_up(n, kCols), 0.05 * product(n, data.cols(), d), [&](Tasks& tasks) {
    auto block = Dense::zeros(kCols, data.cols()), left = Dense::zeros(kCols, d);
    for (Index task = 0; tasks.next(task);) {
      const Index row = task * kCols, n_rows = std::min(kCols, n - row);
      data.copy_block(row, n_rows, 0, data.cols(), block.data(), block.stride(), 1);
      multiply(block, weights, left, Update::assign, job.nested());
      for (Index j = 0; j < d; ++j) {
        for (Index i = 0; i < n_rows; ++i)
          residuals_(row + i, j) = left[i][j] * design.deviations[j];
      }
    }
  });
  Statistics statistics = Moments(residuals_, quiet).statistics();
  statistics.n_samples = n - n_lagged;
  return statistics;
}

const Statistics& Series::innovations(const Job& job) const {
  const std::scoped_lock lock(mutex_);
  if (!innovations_) innovations_ = compute_innovations(job);
  return *innovations_;
}

const Statistics& independent_part(const Statistics& statistics, const Job& job) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): either lives as long as the argument.
  return statistics.series ? statistics.series->innovations(job) : statistics;
}

const Series& require_series(const Statistics& statistics, const char* method) {
  if (!statistics.series) fail(method, " needs the moments of a series; use Moments::of_series");
  return *statistics.series;
}

std::vector<double> autocorrelations(const StandardizedData& data, const Job& job) {
  std::vector<double> sums(data.cols());
  for_each_block(data, 1, job, [&](Index col, Index n_cols, const Dense& block, Index n_rows) {
    double* sum = &sums[col];
    for (Index i = 1; i < n_rows; ++i) {
      const double *now = block[i], *before = block[i - 1];
#pragma omp simd
      for (Index j = 0; j < n_cols; ++j) sum[j] += now[j] * before[j];
    }
  });
  for (double& sum : sums) sum /= product(data.rows());
  return sums;
}

}  // namespace internal

Moments Moments::of_series(MatrixView data, Index max_lag, std::vector<Index> lengths,
                           const Context& context) {
  if (lengths.empty()) lengths.push_back(data.rows());
  internal::check_lengths(lengths, data.rows(), max_lag);
  auto statistics = std::make_shared<internal::Statistics>(Moments(data, context).statistics());
  statistics->series = std::make_shared<internal::Series>(*statistics, max_lag, lengths, context);
  return Moments(std::shared_ptr<const internal::Statistics>(std::move(statistics)));
}

Index Moments::max_lag() const { return statistics_->series ? statistics_->series->max_lag() : 0; }

std::vector<double> Moments::autocorrelations(const Context& context) const {
  return internal::autocorrelations(statistics_->require_data("autocorrelation"), context);
}

}  // namespace varsort
