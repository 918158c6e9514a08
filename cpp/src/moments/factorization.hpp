#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "moments/statistics.hpp"
#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// Rounding in the correlations reaches a regression multiplied by (1 + |coefficients|^2) over the
// residual variance. Up to this factor, about eight digits survive.
constexpr double kMostAmplification = 1e8;

// The regression of each of some standardized columns on all that come before it.
struct Factorization {
  // Going straight to QR spares the d^2 correlations, and leaves `gram` empty. It needs data.
  enum class Route : std::uint8_t { correlations, qr };

  // Throws, naming the columns, if one is a linear function of earlier ones to within rounding.
  Factorization(const Statistics& statistics, const std::vector<Node>& columns, const Job& job,
                Route route = Route::correlations);
  // The same, from the correlations of just these columns.
  Factorization(const Statistics& statistics, const std::vector<Node>& columns, Dense correlations,
                const Job& job);

  // The share of column k's variance that its predecessors leave unexplained.
  double residual_variance(Index k) const { return factor[k][k] * factor[k][k]; }
  double coefficient(Index k, Index predecessor) const {
    return -inverse[k][predecessor] * factor[k][k];
  }

  Dense gram;     // the correlations, in the order of the columns
  Dense factor;   // upper triangular R with R'R = gram
  Dense inverse;  // of R'
  // Regressions among this many leading columns may use `gram`; the others need `factor`.
  Index n_well_conditioned = 0;
  bool used_qr = false;

 private:
  void factor_correlations(const Statistics& statistics, const std::vector<Node>& columns,
                           const Job& job);
  // Turns to QR unless the correlations gave a well-conditioned factor, and checks the columns.
  void finish(const Statistics& statistics, const std::vector<Node>& columns, const Job& job);
};

Dense invert_correlations(const Statistics& statistics, const Job& job);

// Throws the error for `column` being a linear function of `others`.
[[noreturn]] void fail_dependent(const Statistics& statistics, Node column,
                                 const std::vector<Node>& others,
                                 const std::vector<double>& coefficients, const Job& job);

}  // namespace varsort::internal
