#pragma once

#include <algorithm>

#include "runtime/memory.hpp"
#include "runtime/simd.hpp"

namespace varsort::internal {

// A row-major matrix whose rows are padded to whole vectors, so that loops need no remainder.
template <class T>
class DenseOf {
 public:
  DenseOf() = default;
  // Leaves the values unset.
  DenseOf(Index rows, Index cols, const char* purpose = "a work matrix")
      : rows_(rows),
        cols_(cols),
        stride_(stride_for(cols)),
        values_(make_buffer<T>(rows, stride_, purpose)) {}

  static DenseOf zeros(Index rows, Index cols, const char* purpose = "a work matrix") {
    DenseOf matrix(rows, cols, purpose);
    matrix.set_zero();
    return matrix;
  }

  // Unset, and ready to be filled by several threads at once.
  static DenseOf shared_out(Index rows, Index cols, const Job& job,
                            const char* purpose = "a work matrix") {
    DenseOf matrix(rows, cols, purpose);
    fault_in(matrix.data(), matrix.size() * Index{sizeof(T)}, job);
    return matrix;
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  // The number of stored values, padding included.
  Index size() const { return rows_ * stride_; }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  T* operator[](Index row) { return data() + row * stride_; }
  const T* operator[](Index row) const { return data() + row * stride_; }
  void set_zero() { std::fill_n(data(), size(), T{0}); }

 private:
  // Rows a multiple of 1 kB apart would compete for the same few cache sets.
  static Index stride_for(Index cols) {
    const Index stride = padded<T>(cols);
    return stride * sizeof(T) % 1024 == 0 ? stride + Index{64 / sizeof(T)} : stride;
  }

  Index rows_ = 0, cols_ = 0, stride_ = 0;
  Buffer<T> values_;
};

using Dense = DenseOf<double>;

// to = factor from', for square matrices.
template <class T>
void transpose(const DenseOf<T>& from, Dense& to, double factor) {
  constexpr Index kBlock = 64;
  const Index d = from.rows(), stride = from.stride();
  for (Index begin = 0; begin < d; begin += kBlock) {
    const Index count = std::min(kBlock, d - begin);
    for (Index i = 0; i < d; ++i) {
      const T* column = from[begin] + i;
      double* row = to[i] + begin;
#pragma GCC unroll 4
      for (Index j = 0; j < count; ++j) row[j] = factor * column[j * stride];
    }
  }
}

}  // namespace varsort::internal
