// Products of a sparse matrix with dense ones.
#pragma once

#include <cstdint>
#include <vector>

#include "linalg/dense.hpp"
#include "linalg/linalg.hpp"

namespace varsort::internal {

// Run r has the entries from starts[r] to starts[r + 1], in any order, and belongs to row
// r % rows. Repeats add up. Long rows are quickest with a run for each band of kBand columns.
template <class T>
struct SparseRows {
  static constexpr Index kBand = 128;

  Index n_runs() const { return static_cast<Index>(starts.size()) - 1; }
  Index size() const { return starts.back(); }

  Index rows = 0;
  std::vector<Index> starts{0};
  std::vector<std::int32_t> columns;
  std::vector<T> values;
};

SparseRows<double> sparse_rows(const Dense& matrix);

// A sparse product takes about this many times as long as a dense one, for each entry.
constexpr double kSparseCost = 2.5;

// c = a b
template <class T>
void multiply(const SparseRows<T>& a, const DenseOf<T>& b, DenseOf<T>& c, const Job& job);

// sums = a + a^2 / 2! + ... + a^degree / degree!, for a square matrix.
template <class T>
void sum_exponential_series(const SparseRows<T>& a, int degree, DenseOf<T>& sums, const Job& job);

}  // namespace varsort::internal
