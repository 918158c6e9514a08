#pragma once

#include <vector>

#include "runtime/job.hpp"
#include "varsort/matrix.hpp"

namespace varsort::internal {

struct ColumnSummary {
  std::vector<double> means;
  // With divisor n, and exactly 0 for a constant column. Right even where a variance overflows.
  std::vector<double> deviations;
};

// One pass over the data. Throws, naming the place, on a value that is not finite.
ColumnSummary summarize_columns(MatrixView data, const Job& job);

// Data with the shift and the factor that standardize each column. A constant's factor is 0.
struct StandardizedData {
  StandardizedData(MatrixView data, const ColumnSummary& summary);

  // Writes rows [row, row + n_rows) of columns [col, col + n_cols), standardized, to `out`.
  void copy_block(Index row, Index n_rows, Index col, Index n_cols, double* out,
                  Index out_row_stride, Index out_col_stride) const;

  MatrixView values;
  std::vector<double> shifts, factors;
};

}  // namespace varsort::internal
