#pragma once

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// Writes the upper triangular R with R'R = gram to `factor`, which may be `gram` itself, and, if
// asked, the lower triangular inverse of R'. Where gram is not positive definite, the diagonal of
// R is not positive from that row on; earlier rows are sound.
void cholesky(const Dense& gram, Dense& factor, Dense* inverse, const Job& job);

// Writes the inverse of R' for a given upper triangular R.
void invert_transposed(const Dense& factor, Dense& inverse, const Job& job);

}  // namespace varsort::internal
