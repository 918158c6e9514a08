#include "varsort/moments.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>

#include "linalg/linalg.hpp"
#include "moments/correlation.hpp"
#include "moments/factorization.hpp"
#include "moments/rounding.hpp"
#include "moments/series.hpp"
#include "moments/statistics.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace internal {

struct Statistics::Cache {
  std::mutex mutex;
  std::atomic<bool> ready{false};
  Dense correlations;
  std::mutex precisions_mutex, scores_mutex;
  Dense precisions;
  std::map<int, std::vector<double>> scores;
};

void Statistics::start_cache() { cache = std::make_shared<Cache>(); }

Index Statistics::require_n_samples(const char* method) const {
  if (!n_samples) fail(method, " needs the sample size: give n_samples with the covariance");
  return *n_samples;
}

const StandardizedData& Statistics::require_data(const char* method) const {
  if (!data) fail(method, " needs the data, and not only their covariance");
  return *data;
}

void Statistics::require_variation(const Job& job) const {
  std::vector<Node> constant;
  for (Node j = 0; j < n_nodes(); ++j) {
    if (deviations[j] == 0) constant.push_back(j);
  }
  if (!constant.empty())
    fail("X is constant in ", job.list("column", constant), "; leave that out");
}

void Statistics::require_nodes(Index n_graph_nodes) const {
  if (n_graph_nodes != n_nodes()) {
    fail("X has ", n_nodes(), " columns, but the graph has ", n_graph_nodes, " nodes");
  }
}

bool Statistics::has_correlations() const { return cache->ready; }

const Dense& Statistics::correlations(const Job& job) const {
  if (!cache->ready && data) {
    const std::scoped_lock lock(cache->mutex);
    if (!cache->ready) cache->correlations = correlate(*data, job);
    cache->ready = true;
  }
  return cache->correlations;
}

const Dense& Statistics::precisions(const char* method, const Job& job) const {
  require_variation(job);
  if (n_samples && *n_samples <= n_nodes()) {
    fail(method, " needs more rows than columns; X has ", *n_samples, " rows and ", n_nodes(),
         " columns");
  }
  const std::scoped_lock lock(cache->precisions_mutex);
  if (cache->precisions.rows() == 0) cache->precisions = invert_correlations(*this, job);
  return cache->precisions;
}

std::vector<double> Statistics::remembered(
    int key, const std::function<std::vector<double>()>& compute) const {
  std::unique_lock lock(cache->scores_mutex);
  if (const auto known = cache->scores.find(key); known != cache->scores.end())
    return known->second;
  lock.unlock();
  std::vector<double> values = compute();
  lock.lock();
  cache->scores.emplace(key, values);
  return values;
}

namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kFloatEpsilon = std::numeric_limits<float>::epsilon();

// The first pair that differs by more than `tolerance` on the scale of the diagonal.
std::optional<std::pair<Index, Index>> find_asymmetry(MatrixView matrix, double tolerance) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    const double row_scale = tolerance * std::sqrt(std::abs(matrix(i, i)));
    for (Index j = 0; j < i; ++j) {
      const double allowed = row_scale * std::sqrt(std::abs(matrix(j, j)));
      if (std::abs(matrix(i, j) - matrix(j, i)) > allowed) return std::pair(i, j);
    }
  }
  return std::nullopt;
}

double symmetry_tolerance(MatrixView matrix) { return matrix.is_float() ? 1e-5 : 1e-7; }

void check_covariance_entries(MatrixView matrix, const Job& job) {
  if (matrix.rows() != matrix.cols() || matrix.rows() == 0) {
    fail("a covariance matrix must be square, got shape (", matrix.rows(), ", ", matrix.cols(),
         ")");
  }
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      if (!std::isfinite(matrix(i, j)) || (i == j && matrix(i, j) < 0)) {
        fail("the covariance matrix has ", matrix(i, j), " at row ", job.name(i), ", column ",
             job.name(j));
      }
    }
  }
  if (const auto pair = find_asymmetry(matrix, symmetry_tolerance(matrix))) {
    const auto [i, j] = *pair;
    fail("the covariance matrix is not symmetric: it has ", matrix(i, j), " at row ", job.name(i),
         ", column ", job.name(j), ", and ", matrix(j, i), " opposite");
  }
}

// A matrix is semi-definite, to rounding, if it has a Cholesky factor after a small shift.
void require_semidefinite(const Dense& correlations, double shift, const Job& job) {
  const Index d = correlations.rows();
  Dense shifted(d, d);
  std::copy_n(correlations.data(), correlations.size(), shifted.data());
  for (Index j = 0; j < d; ++j) shifted[j][j] += shift;
  cholesky(shifted, shifted, nullptr, job);
  for (Index j = 0; j < d; ++j) {
    if (!(shifted[j][j] > 0)) {
      fail("the covariance matrix is not positive semi-definite, first at column ", job.name(j));
    }
  }
}

}  // namespace
}  // namespace internal

using internal::fail;
using internal::Job;
using internal::Statistics;

Moments::Moments(MatrixView data, const Context& context) {
  const Index n = data.rows(), d = data.cols();
  if (n < 2 || d < 1) fail("X needs at least 2 rows and 1 column, got shape (", n, ", ", d, ")");
  internal::ColumnSummary summary = internal::summarize_columns(data, context);
  if (n == d && !internal::find_asymmetry(data, internal::symmetry_tolerance(data))) {
    fail(
        "X is square and symmetric, so it looks like a covariance matrix and not like data; "
        "pass Covariance(matrix, n_samples)");
  }
  auto statistics = std::make_shared<Statistics>();
  statistics->n_samples = n;
  const internal::StandardizedData& standardized = statistics->data.emplace(data, summary);
  // Factoring adds a few roundings to the one that the values came with.
  const double rounding = data.is_float() ? 2 * internal::kFloatEpsilon : 32 * internal::kEpsilon;
  statistics->resolutions.resize(d);
  for (Index j = 0; j < d; ++j) {
    statistics->resolutions[j] =
        rounding * (1 + std::abs(summary.means[j]) * standardized.factors[j]);
  }
  statistics->is_standardized = internal::are_equal_but_for_rounding(summary.deviations, data);
  statistics->deviations = std::move(summary.deviations);
  statistics->start_cache();
  statistics_ = std::move(statistics);
}

Moments Moments::from_covariance(MatrixView covariance, std::optional<Index> n_samples,
                                 const Context& context) {
  const Job job(context);
  if (n_samples) internal::require_at_least("n_samples", *n_samples, 2);
  internal::check_covariance_entries(covariance, job);
  const Index d = covariance.rows();
  auto statistics = std::make_shared<Statistics>();
  statistics->n_samples = n_samples;
  std::vector<double>& deviations = statistics->deviations;
  for (Index j = 0; j < d; ++j) deviations.push_back(std::sqrt(covariance(j, j)));
  statistics->is_standardized = internal::are_equal_in_covariance(deviations, covariance);

  auto correlations = internal::Dense::zeros(d, d, "the correlation matrix");
  for (Index i = 0; i < d; ++i) {
    for (Index j = 0; j <= i; ++j) {
      const double value = covariance(i, j) / 2 + covariance(j, i) / 2;
      correlations[i][j] = correlations[j][i] =
          value == 0 ? 0 : value / deviations[i] / deviations[j];
    }
  }
  const double epsilon = covariance.is_float() ? internal::kFloatEpsilon : internal::kEpsilon;
  internal::require_semidefinite(correlations, 1e-9 + 4 * epsilon * static_cast<double>(d), job);
  // The matrix holds squares, so only half of its digits reach a residual's spread.
  statistics->resolutions.assign(d, std::sqrt((covariance.is_float() ? 10 : 1e4) * epsilon));
  statistics->start_cache();
  statistics->cache->correlations = std::move(correlations);
  statistics->cache->ready = true;
  return Moments(std::shared_ptr<const Statistics>(std::move(statistics)));
}

Index Moments::n_nodes() const { return statistics_->n_nodes(); }
std::optional<Index> Moments::n_samples() const { return statistics_->n_samples; }
bool Moments::has_data() const { return statistics_->data.has_value(); }
const std::vector<double>& Moments::standard_deviations() const { return statistics_->deviations; }

Matrix Moments::correlations(const Context& context) const {
  const internal::Dense& rows = statistics_->correlations(context);
  Matrix copy(n_nodes(), n_nodes());
  for (Index j = 0; j < n_nodes(); ++j) std::copy_n(rows[j], n_nodes(), copy.col(j));
  return copy;
}

Moments Moments::standardized(const Context& context) const {
  statistics_->require_variation(context);
  auto statistics = std::make_shared<Statistics>(*statistics_);
  if (statistics->series)
    statistics->series =
        std::make_shared<internal::Series>(*statistics->series, statistics->deviations);
  statistics->deviations.assign(n_nodes(), 1);
  statistics->rescaled = statistics->is_standardized = true;
  return Moments(std::shared_ptr<const Statistics>(std::move(statistics)));
}

Matrix standardize(MatrixView data, const Context& context) {
  const Job job(context);
  const Moments moments(data, context);
  const Statistics& statistics = moments.statistics();
  statistics.require_variation(job);
  const Index n = data.rows(), d = data.cols();
  Matrix result(n, d);
  constexpr Index kRows = 512, kCols = 256;
  const Index n_groups = internal::divide_up(d, kCols);
  const Index n_tasks = internal::divide_up(n, kRows) * n_groups;
  internal::parallel_for(job, n_tasks, internal::product(n, d), [&](Index task) {
    const Index row = task / n_groups * kRows, col = task % n_groups * kCols;
    statistics.data->copy_block(row, std::min(kRows, n - row), col, std::min(kCols, d - col),
                                &result(row, col), 1, n);
  });
  return result;
}

}  // namespace varsort
