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

  // A view with column lag d + i for X_i(t - lag), and a row for each step that has all its lags.
  // `lengths` are those of the series that stand one below the other in `values`.
  StandardizedData lagged(Index n_lags, const std::vector<Index>& lengths) const;

  Index rows() const { return ends.empty() ? values.rows() : ends.back(); }
  Index cols() const { return values.cols() * (max_lag + 1); }

  // Writes rows [row, row + n_rows) of columns [col, col + n_cols), standardized, to `out`.
  void copy_block(Index row, Index n_rows, Index col, Index n_cols, double* out,
                  Index out_row_stride, Index out_col_stride) const;

  MatrixView values;
  std::vector<double> shifts, factors;
  // For a lagged view: its lags, and for each series that is longer than those, the row at which
  // it ends in the view and how many rows of `values` the view has skipped by then.
  Index max_lag = 0;
  std::vector<Index> ends, skipped;

 private:
  // `row` is one of `values`, and the columns lie within one lag.
  void copy_plain(Index row, Index n_rows, Index col, Index n_cols, double* out,
                  Index out_row_stride, Index out_col_stride) const;
};

}  // namespace varsort::internal
