// Cholesky's elimination, where the caller chooses each pivot from the diagonal that is left.
#pragma once

#include <functional>
#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// Gets the diagonal of the Schur complement, by original position, and names a new pivot.
using ChoosePivot = std::function<Index(const std::vector<double>& diagonal)>;

// Calls `choose` once for each row of a symmetric, positive semi-definite matrix. A diagonal entry
// that is lost in rounding is given as 0.
void eliminate(const Dense& symmetric, const ChoosePivot& choose, const Job& job);

// The same for R'R, given the upper triangular R. It keeps twice the digits, and is far slower.
void eliminate_factor(const Dense& factor, const ChoosePivot& choose, const Job& job);

}  // namespace varsort::internal
