#include "moments/factorization.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/linalg.hpp"
#include "moments/correlation.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

// The first row of `inverse` that, weighted by `scales`, is longer than 1 or is not a number.
Index first_long_row(const Dense& inverse, const std::vector<double>& scales, const Job& job) {
  const Index d = inverse.rows();
  constexpr Index kRows = 128;
  std::vector<Index> firsts(divide_up(d, kRows), d);
  parallel_ranges(job, d, kRows, 0.1 * product(d, d), [&](Index begin, Index end) {
    for (Index k = end - 1; k >= begin; --k) {
      Doubles squares{};
      for (Index j = 0; j <= k; j += kLanes) {
        const Doubles term = load(inverse[k] + j) * load(&scales[j]);
        squares += term * term;
      }
      if (!(sum(squares) <= 1)) firsts[begin / kRows] = k;
    }
  });
  return *std::min_element(firsts.begin(), firsts.end());
}

}  // namespace

void Factorization::factor_correlations(const Statistics& statistics,
                                        const std::vector<Node>& columns, const Job& job) {
  const auto d = static_cast<Index>(columns.size());
  const bool is_known = statistics.has_correlations();
  require_memory(8 * (3 * product(d, d) +
                      (is_known ? 0 : product(statistics.n_nodes(), statistics.n_nodes()))),
                 "regression on all columns");
  const Dense& correlations = statistics.correlations(job.stage(0, 0.7));
  for (Dense* matrix : {&gram, &factor, &inverse})
    *matrix = Dense::shared_out(d, d, job.stage(0.7, 0.7));
  parallel_ranges(job.stage(0.7, 0.7), d, 128, 0.5 * product(d, d), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const double* from = correlations[columns[i]];
      double* to = gram[i];
#pragma GCC unroll 4
      for (Index j = 0; j < d; ++j) to[j] = from[columns[j]];
      std::fill(to + d, to + gram.stride(), 0.0);
    }
  });
  cholesky(gram, factor, &inverse, job.stage(0.7, 1));
}

Factorization::Factorization(const Statistics& statistics, const std::vector<Node>& columns,
                             const Job& job, Route route) {
  const auto d = static_cast<Index>(columns.size());
  if (route == Route::correlations) {
    factor_correlations(statistics, columns, job);
  } else {
    factor = Dense(d, d);
    inverse = Dense(d, d);
  }
  finish(statistics, columns, job.stage(1, 1));
}

Factorization::Factorization(const Statistics& statistics, const std::vector<Node>& columns,
                             Dense correlations, const Job& job)
    : gram(std::move(correlations)),
      factor(gram.rows(), gram.rows()),
      inverse(gram.rows(), gram.rows()) {
  cholesky(gram, factor, &inverse, job);
  finish(statistics, columns, job.stage(1, 1));
}

void Factorization::finish(const Statistics& statistics, const std::vector<Node>& columns,
                           const Job& job) {
  const auto d = static_cast<Index>(columns.size());
  std::vector<double> scales(padded(d), 1 / std::sqrt(kMostAmplification));
  if (gram.rows() > 0) n_well_conditioned = first_long_row(inverse, scales, job);
  if (n_well_conditioned < d && statistics.data) {
    factor_by_qr(*statistics.data, columns, factor, job);
    invert_transposed(factor, inverse, job);
    used_qr = true;
  }

  for (Index j = 0; j < d; ++j) scales[j] = statistics.resolutions[columns[j]];
  const Index k = first_long_row(inverse, scales, job);
  if (k < d) {
    // Row k of the inverse may be lost, but the rows above it still solve for the coefficients.
    std::vector<double> coefficients(k);
    for (Index i = 0; i < k; ++i) {
      for (Index j = 0; j <= i; ++j) coefficients[j] += factor[i][k] * inverse[i][j];
    }
    fail_dependent(statistics, columns[k], {columns.begin(), columns.begin() + k}, coefficients,
                   job);
  }
}

void fail_dependent(const Statistics& statistics, Node column, const std::vector<Node>& others,
                    const std::vector<double>& coefficients, const Job& job) {
  const double negligible = std::max(1e-6, 10 * statistics.resolutions[column]);
  std::vector<Node> involved;
  for (std::size_t j = 0; j < others.size(); ++j) {
    if (std::abs(coefficients[j]) > negligible) involved.push_back(others[j]);
  }
  std::sort(involved.begin(), involved.end());
  const char* precision = "a covariance matrix";
  if (statistics.data)
    precision = statistics.data->values.is_float() ? "float32" : "double precision";
  if (involved.empty()) {
    fail("column ", job.name(column), " of X is constant to within what ", precision, " can hold");
  }
  fail("column ", job.name(column), " of X is a linear function of ", job.list("column", involved),
       " to within what ", precision,
       " can hold: it is a duplicate or a derived column, or its "
       "noise is lost in rounding, as in a very dense or deep simulated graph");
}

}  // namespace varsort::internal
