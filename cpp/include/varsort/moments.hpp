// Means, spreads and correlations: computed once, and shared by every score and learner.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/matrix.hpp"

namespace varsort {

namespace internal {
class Statistics;
}

/// Cheap to copy, and safe to share between threads. Correlations take O(n d^2) time and d^2
/// doubles, and are computed when a function first needs them.
class Moments {
 public:
  /// From n x d data, which are not copied and must outlive this object. Takes O(n d).
  /// Throws on a value that is not finite, on n < 2, and on a square symmetric matrix.
  Moments(MatrixView data, const Context& context = {});

  /// Lets an Eigen matrix or a Matrix be passed wherever Moments are asked for.
  template <class M, class = decltype(std::declval<const M&>().rowStride())>
  Moments(const M& data) : Moments(MatrixView(data)) {}

  /// From a symmetric positive semi-definite matrix, which is copied. Takes O(d^3).
  /// Methods that need the sample size throw if `n_samples` is not given.
  static Moments from_covariance(MatrixView covariance, std::optional<Index> n_samples,
                                 const Context& context = {});

  /// From a time series with a row for each step, or from several of one system, which stand one
  /// below the other and have these `lengths`. The lagged columns are read in place. Throws unless
  /// 3 steps have all their lags. Functions that know nothing of lags see just the rows.
  static Moments of_series(MatrixView data, Index max_lag, std::vector<Index> lengths = {},
                           const Context& context = {});

  /// 0 unless they are of a series.
  Index max_lag() const;
  /// Of each column with itself one row earlier.
  std::vector<double> autocorrelations(const Context& context = {}) const;

  Index n_nodes() const;
  std::optional<Index> n_samples() const;
  /// False for a covariance matrix.
  bool has_data() const;
  /// For data, with divisor n.
  const std::vector<double>& standard_deviations() const;
  /// A copy of the d x d correlations, with zeros for a constant column.
  Matrix correlations(const Context& context = {}) const;
  /// The moments of the standardized data. Shares the correlations. Throws on a constant column.
  Moments standardized(const Context& context = {}) const;

  const internal::Statistics& statistics() const { return *statistics_; }

 private:
  explicit Moments(std::shared_ptr<const internal::Statistics> statistics)
      : statistics_(std::move(statistics)) {}

  std::shared_ptr<const internal::Statistics> statistics_;
};

/// A copy of the n x d data with mean 0 and variance 1 (divisor n) in each column.
/// Throws on a constant column.
Matrix standardize(MatrixView data, const Context& context = {});

}  // namespace varsort
