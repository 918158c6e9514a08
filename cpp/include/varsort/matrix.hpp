// Matrices at the library's boundary. Neither type depends on Eigen or on compiler flags, so a
// program may be built with any flags, and any Eigen, and still link with this library.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace varsort {

using Index = std::ptrdiff_t;

/// A read-only view of double or float values that someone else owns. Strides count elements.
class MatrixView {
 public:
  template <class T>
  MatrixView(const T* data, Index rows, Index cols, Index row_stride, Index col_stride)
      : data_(data),
        is_float_(std::is_same_v<T, float>),
        rows_(rows),
        cols_(cols),
        row_stride_(row_stride),
        col_stride_(col_stride) {
    static_assert(std::is_same_v<T, double> || std::is_same_v<T, float>);
  }

  /// Views an Eigen matrix, map or block in either storage order, or a varsort::Matrix.
  template <class M, class = decltype(std::declval<const M&>().data()),
            class = decltype(std::declval<const M&>().rowStride())>
  MatrixView(const M& matrix)
      : MatrixView(matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(),
                   matrix.colStride()) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index row_stride() const { return row_stride_; }
  Index col_stride() const { return col_stride_; }
  bool is_float() const { return is_float_; }

  /// Calls `visitor` with a `const double*` or a `const float*` to the first element.
  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    return is_float_ ? visitor(static_cast<const float*>(data_))
                     : visitor(static_cast<const double*>(data_));
  }

  double operator()(Index row, Index col) const {
    return visit(
        [&](const auto* first) -> double { return first[row * row_stride_ + col * col_stride_]; });
  }

 private:
  const void* data_;
  bool is_float_;
  Index rows_, cols_, row_stride_, col_stride_;
};

namespace internal {
struct FreeMemory {
  void operator()(void* memory) const noexcept;
};
}  // namespace internal

/// An owning column-major matrix. It moves and does not copy; eigen.hpp maps it for Eigen.
class Matrix {
 public:
  Matrix() = default;
  /// Leaves the values unset. Throws OutOfMemory, before allocating, if they cannot fit.
  Matrix(Index rows, Index cols);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  double* data() { return values_.get(); }
  const double* data() const { return values_.get(); }
  double* col(Index j) { return data() + j * rows_; }
  const double* col(Index j) const { return data() + j * rows_; }
  double& operator()(Index i, Index j) { return col(j)[i]; }
  double operator()(Index i, Index j) const { return col(j)[i]; }

  // Eigen's spelling, which is what MatrixView looks for.
  static Index rowStride() { return 1; }
  Index colStride() const { return rows_; }

 private:
  Index rows_ = 0, cols_ = 0;
  std::unique_ptr<double, internal::FreeMemory> values_;
};

}  // namespace varsort
