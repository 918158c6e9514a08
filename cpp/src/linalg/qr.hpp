#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "moments/column_summary.hpp"
#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

// Writes the upper triangular R, with a non-negative diagonal, for which R'R is the correlation
// matrix of `columns`. It keeps twice the digits of a Cholesky factor, for twice the work. The
// data pass through a few rows at a time and are never copied whole.
void factor_by_qr(const StandardizedData& data, const std::vector<Node>& columns, Dense& factor,
                  const Job& job);

}  // namespace varsort::internal
