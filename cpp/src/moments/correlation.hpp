#pragma once

#include "linalg/dense.hpp"
#include "moments/column_summary.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// The d x d correlations, with zeros for a constant column. The data are standardized a few rows
// at a time, so they are never copied whole.
Dense correlate(StandardizedData data, const Job& job);

}  // namespace varsort::internal
