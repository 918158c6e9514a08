#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "moments/column_summary.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// The d x d correlations, with zeros for a constant column. The data are standardized a few rows
// at a time, so they are never copied whole.
Dense correlate(StandardizedData data, const Job& job);

// Writes the upper triangular R, with a non-negative diagonal, for which R'R is the correlation
// matrix of `columns`. It keeps twice the digits of a Cholesky factor, for twice the work.
void factor_by_qr(const StandardizedData& data, const std::vector<Node>& columns, Dense& factor,
                  const Job& job);

}  // namespace varsort::internal
