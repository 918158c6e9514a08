// Gauss-Jordan elimination, a panel of columns at a time. What a panel's steps do to the other
// columns is one product, whose left factor is the panel itself.
#include <algorithm>
#include <cmath>

#include "linalg/small.hpp"

namespace varsort::internal::small_kernels {
namespace {

constexpr Index kPanel = 8;
// Threshold pivoting: the diagonal stays unless another entry is this many times larger.
constexpr double kMostGrowth = 16;

Index choose_pivot(const Dense& matrix, Index k) {
  const Index d = matrix.rows();
  double largest = 0;
  for (Index i = k + 1; i < d; ++i) largest = std::max(largest, std::abs(matrix[i][k]));
  if (!(largest > kMostGrowth * std::abs(matrix[k][k]))) return k;
  Index row = k + 1;
  while (std::abs(matrix[row][k]) != largest) ++row;
  return row;
}

// Eliminates column k within the panel's columns [begin, end).
void eliminate(Dense& matrix, Index k, Index begin, Index end) {
  const Index d = matrix.rows(), stride = matrix.stride();
  const double scale = 1 / matrix[k][k];
  Doubles line[kPanel / kLanes] = {}, kept[kPanel / kLanes] = {};
  const Index n_vectors = kPanel == kLanes ? 1 : padded(end - begin) / kLanes;
  for (Index v = 0; v < n_vectors; ++v) {
    const auto is_pivot = lane_numbers() == static_cast<double>(k - begin - v * kLanes);
    line[v] = scale * (is_pivot ? broadcast(1.0) : load(matrix[k] + begin + v * kLanes));
    kept[v] = is_pivot ? Doubles{} : broadcast(1.0);
  }
  double* row = matrix[0] + begin;
  for (Index i = 0; i < d; ++i, row += stride) {
    const double factor = row[k - begin];
    for (Index v = 0; v < n_vectors; ++v)
      store(row + v * kLanes, kept[v] * load(row + v * kLanes) - factor * line[v]);
  }
  for (Index v = 0; v < n_vectors; ++v) store(matrix[k] + begin + v * kLanes, line[v]);
}

}  // namespace

void invert_in_place(Dense& matrix, std::vector<double>& pivots) {
  const Index d = matrix.rows(), stride = matrix.stride();
  pivots.resize(d);
  std::vector<std::pair<Index, Index>> swaps;
  Dense lines(kPanel, d);
  for (Index begin = 0; begin < d; begin += kPanel) {
    const Index end = std::min(d, begin + kPanel);
    for (Index k = begin; k < end; ++k) {
      const Index row = choose_pivot(matrix, k);
      if (row != k) {
        std::swap_ranges(matrix[k], matrix[k] + d, matrix[row]);
        swaps.emplace_back(k, row);
      }
      pivots[k] = matrix[k][k];
      eliminate(matrix, k, begin, end);
    }
    for (Index k = begin; k < end; ++k) {
      for (Index j = 0; j < d; j += kLanes) {
        store(lines[k - begin] + j, load(matrix[k] + j));
        if (j < begin || j >= end) store(matrix[k] + j, Doubles{});
      }
    }
    constexpr Index kRows = 128;
    for (Index first = 0; first < d; first += kRows) {
      for (const auto& [from, to] : {std::pair<Index, Index>(0, begin), std::pair(end, d)}) {
        if (from == to) continue;
        small_kernels::multiply<double>({std::min(kRows, d - first), to - from, end - begin},
                                        {matrix[first] + begin, stride, 1},
                                        {lines[0] + from, stride}, {matrix[first] + from, stride},
                                        Update::add);
      }
    }
  }
  for (auto swap = swaps.rbegin(); swap != swaps.rend(); ++swap) {
    for (Index i = 0; i < d; ++i) std::swap(matrix[i][swap->first], matrix[i][swap->second]);
  }
}

}  // namespace varsort::internal::small_kernels
