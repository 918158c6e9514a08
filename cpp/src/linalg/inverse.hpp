#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// Inverts a square matrix by Gauss-Jordan elimination with partial pivoting. The product of
// `pivots` is the determinant, up to its sign. A singular matrix gives values that are not finite.
void invert_in_place(Dense& matrix, std::vector<double>& pivots, const Job& job);

}  // namespace varsort::internal
