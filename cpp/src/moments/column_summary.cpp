#include "moments/column_summary.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/simd.hpp"

namespace varsort::internal {
namespace {

constexpr Index kBlockCols = 1024;
constexpr Index kBlockRows = 1024;
constexpr Index kMostSlabs = 64;
// Squares keep full precision between these deviations.
constexpr double kLeastPlain = 1e-140, kMostPlain = 1e140;
// Outside these, differences overflow or a reciprocal does.
constexpr double kLeastDeviation = 1e-300, kMostValue = 8e307;

// A running mean and sum of squared deviations, merged by Chan's formula. The mean is relative to
// the column's first value, which keeps its digits when the data lie far from zero.
struct Spread {
  double count = 0, mean = 0, squares = 0;

  void merge(const Spread& other) {
    const double step = other.mean - mean, share = other.count / (count + other.count);
    squares += other.squares + step * step * count * share;
    mean += step * share;
    count += other.count;
  }
};

struct Sums {
  double values[kBlockCols], squares[kBlockCols];
};

// Sums x - shift and its square, where each column's shift is its first value in the block.
template <class T>
void sum_along_rows(const T* first, Index n_rows, Index n_cols, Index row_stride, Sums& sums) {
  std::fill_n(sums.values, n_cols, 0.0);
  std::fill_n(sums.squares, n_cols, 0.0);
  constexpr Index kGroup = 8;
  for (Index row = 1; row < n_rows; row += kGroup) {
    // Past the end stands the first row, which adds zero.
    const T* rows[kGroup];
    for (Index i = 0; i < kGroup; ++i)
      rows[i] = first + (row + i < n_rows ? row + i : 0) * row_stride;
    Index j = 0;
    for (; j + kLanes <= n_cols; j += kLanes) {
      const Doubles shift = load_as_doubles(first + j);
      Doubles values{}, squares{};
      for (const T* from : rows) {
        const Doubles x = load_as_doubles(from + j) - shift;
        values += x;
        squares += x * x;
      }
      store(sums.values + j, load(sums.values + j) + values);
      store(sums.squares + j, load(sums.squares + j) + squares);
    }
    for (; j < n_cols; ++j) {
      double values = 0, squares = 0;
      for (const T* from : rows) {
        const double x = double{from[j]} - first[j];
        values += x;
        squares += x * x;
      }
      sums.values[j] += values;
      sums.squares[j] += squares;
    }
  }
}

template <class T>
void sum_down_column(const T* first, Index n_rows, Index row_stride, double& values,
                     double& squares) {
  const double shift = *first;
  Doubles value_parts[2] = {}, square_parts[2] = {};
  Index i = 0;
  for (; row_stride == 1 && i + 2 * kLanes <= n_rows; i += 2 * kLanes) {
    for (Index part = 0; part < 2; ++part) {
      const Doubles x = load_as_doubles(first + i + part * kLanes) - shift;
      value_parts[part] += x;
      square_parts[part] += x * x;
    }
  }
  double value_sum = sum(value_parts[0] + value_parts[1]);
  double square_sum = sum(square_parts[0] + square_parts[1]);
  for (; i < n_rows; ++i) {
    const double x = first[i * row_stride] - shift;
    value_sum += x;
    square_sum += x * x;
  }
  values = value_sum;
  squares = square_sum;
}

template <class T>
void add_block(const T* top, MatrixView data, Index row, Index n_rows, Index n_cols,
               Spread* spreads) {
  const T* first = top + row * data.row_stride();
  Sums sums;
  if (data.col_stride() == 1) {
    sum_along_rows(first, n_rows, n_cols, data.row_stride(), sums);
  } else {
    for (Index j = 0; j < n_cols; ++j) {
      sum_down_column(first + j * data.col_stride(), n_rows, data.row_stride(), sums.values[j],
                      sums.squares[j]);
    }
  }
  const auto count = static_cast<double>(n_rows);
  for (Index j = 0; j < n_cols; ++j) {
    const double shift = double{first[j * data.col_stride()]} - top[j * data.col_stride()];
    const double mean = sums.values[j] / count;
    spreads[j].merge({count, shift + mean, sums.squares[j] - mean * sums.values[j]});
  }
}

// The slow way, for a column that is constant, extreme or not finite.
void summarize_with_care(MatrixView data, Index col, const Job& job, ColumnSummary& summary) {
  const double origin = data(0, col);
  double reach = 0;
  for (Index i = 0; i < data.rows(); ++i) {
    const double x = data(i, col);
    if (!(std::abs(x) <= kMostValue)) {
      fail("X has ", std::isnan(x) ? "NaN" : concatenate(x), " at row ", i, ", column ",
           job.name(col), std::isfinite(x) ? "; rescale the data" : "; values must be finite");
    }
    reach = std::max(reach, std::abs(x - origin));
  }
  Spread spread;
  for (Index i = 0; reach > 0 && i < data.rows(); ++i) {
    spread.merge({1, (data(i, col) - origin) / reach, 0});
  }
  summary.means[col] = origin + spread.mean * reach;
  summary.deviations[col] = reach > 0 ? std::sqrt(spread.squares / spread.count) * reach : 0;
  if (reach > 0 && summary.deviations[col] < kLeastDeviation) {
    fail("X varies by only ", reach, " in column ", job.name(col), "; rescale the data");
  }
}

}  // namespace

ColumnSummary summarize_columns(MatrixView data, const Job& job) {
  const Index n = data.rows(), d = data.cols();
  // Wide data are split by columns, and tall data also into slabs of rows.
  const Index n_groups = divide_up(d, kBlockCols);
  const Index wanted_slabs =
      std::clamp<Index>(n / kBlockRows / 4, 1, divide_up(kMostSlabs, n_groups));
  const Index slab_rows = round_up(divide_up(n, wanted_slabs), kBlockRows);
  const Index n_slabs = divide_up(n, slab_rows);
  std::vector<Spread> spreads(n_slabs * d);
  run_workers(job, n_slabs * n_groups, 0.2 * product(n, d), [&](Tasks& tasks) {
    for (Index task = 0; tasks.next(task);) {
      const Index slab = task / n_groups, col = task % n_groups * kBlockCols;
      const Index end = std::min(n, (slab + 1) * slab_rows);
      for (Index row = slab * slab_rows; row < end; row += kBlockRows) {
        data.visit([&](const auto* first) {
          add_block(first + col * data.col_stride(), data, row, std::min(kBlockRows, end - row),
                    std::min(kBlockCols, d - col), &spreads[slab * d + col]);
        });
        tasks.checkpoint();
      }
    }
  });

  ColumnSummary summary{std::vector<double>(d), std::vector<double>(d)};
  for (Index j = 0; j < d; ++j) {
    Spread& total = spreads[j];
    for (Index slab = 1; slab < n_slabs; ++slab) total.merge(spreads[slab * d + j]);
    const double deviation = std::sqrt(total.squares / total.count);
    summary.means[j] = data(0, j) + total.mean;
    summary.deviations[j] = deviation;
    if (!(deviation > kLeastPlain && deviation < kMostPlain)) {
      summarize_with_care(data, j, job, summary);
      job.poll(1);
    }
  }
  return summary;
}

StandardizedData::StandardizedData(MatrixView data, const ColumnSummary& summary)
    : values(data), shifts(summary.means), factors(summary.deviations) {
  for (double& factor : factors) factor = factor > 0 ? 1 / factor : 0;
}

StandardizedData StandardizedData::lagged(Index n_lags, const std::vector<Index>& lengths) const {
  StandardizedData view = *this;
  view.max_lag = n_lags;
  Index n_kept = 0, n_skipped = 0;
  for (const Index length : lengths) {
    n_skipped += std::min(length, n_lags);
    if (length <= n_lags) continue;
    n_kept += length - n_lags;
    view.ends.push_back(n_kept);
    view.skipped.push_back(n_skipped);
  }
  for (Index lag = 1; lag <= n_lags; ++lag) {
    view.shifts.insert(view.shifts.end(), shifts.begin(), shifts.end());
    view.factors.insert(view.factors.end(), factors.begin(), factors.end());
  }
  return view;
}

void StandardizedData::copy_block(Index row, Index n_rows, Index col, Index n_cols, double* out,
                                  Index out_row_stride, Index out_col_stride) const {
  if (ends.empty())
    return copy_plain(row, n_rows, col, n_cols, out, out_row_stride, out_col_stride);
  const Index d = values.cols();
  Index series = std::upper_bound(ends.begin(), ends.end(), row) - ends.begin();
  for (Index top = row; top < row + n_rows; top = ends[series++]) {
    const Index height = std::min(row + n_rows, ends[series]) - top;
    for (Index left = col; left < col + n_cols; left += d - left % d) {
      copy_plain(top + skipped[series] - left / d, height, left,
                 std::min(col + n_cols - left, d - left % d),
                 out + (top - row) * out_row_stride + (left - col) * out_col_stride, out_row_stride,
                 out_col_stride);
    }
  }
}

void StandardizedData::copy_plain(Index row, Index n_rows, Index col, Index n_cols, double* out,
                                  Index out_row_stride, Index out_col_stride) const {
  const Index row_stride = values.row_stride(), col_stride = values.col_stride();
  const double* shift = shifts.data() + col;
  const double* factor = factors.data() + col;
  values.visit([&](const auto* first) {
    first += row * row_stride + col % values.cols() * col_stride;
    const Index n_vectorised = out_col_stride == 1 ? n_cols & -kLanes : 0;
    for (Index j = 0; col_stride != 1 && j < n_vectorised; j += kLanes) {
      const Doubles means = load(shift + j), scales = load(factor + j);
      for (Index i = 0; i < n_rows; ++i) {
        const auto* from = first + i * row_stride + j * col_stride;
        // These runs are too short for the processor to foresee the next ones.
        if (j + kLanes < n_vectorised)
          __builtin_prefetch(from + (kLanes + i % kLanes) * col_stride);
        Doubles x;
        for (Index lane = 0; lane < kLanes; ++lane) x[lane] = from[lane * col_stride];
        store(out + i * out_row_stride + j, (x - means) * scales);
      }
    }
    for (Index i = 0; col_stride == 1 && n_vectorised > 0 && i < n_rows; ++i) {
      for (Index j = 0; j < n_vectorised; j += kLanes) {
        const Doubles x = load_as_doubles(first + i * row_stride + j);
        store(out + i * out_row_stride + j, (x - load(shift + j)) * load(factor + j));
      }
    }
    for (Index j = n_vectorised; j < n_cols; ++j) {
      const auto* from = first + j * col_stride;
      double* to = out + j * out_col_stride;
      const double mean = shift[j], scale = factor[j];
      if (row_stride == 1 && out_row_stride == 1) {
        for (Index i = 0; i < n_rows; ++i) to[i] = (from[i] - mean) * scale;
      } else {
#pragma GCC unroll 4
        for (Index i = 0; i < n_rows; ++i)
          to[i * out_row_stride] = (from[i * row_stride] - mean) * scale;
      }
    }
  });
}

}  // namespace varsort::internal
