// Eigen's views of our matrices. Only this folder includes Eigen.
#pragma once

#include <Eigen/Core>

#include "linalg/dense.hpp"

namespace varsort::internal {

template <class T, int Order = Eigen::RowMajor>
using View =
    Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>, 0, Eigen::OuterStride<>>;
template <class T, int Order = Eigen::RowMajor>
using ConstView = Eigen::Map<const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>, 0,
                             Eigen::OuterStride<>>;

inline View<double> as_eigen(Dense& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols(), Eigen::OuterStride<>(matrix.stride())};
}

inline ConstView<double> as_eigen(const Dense& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols(), Eigen::OuterStride<>(matrix.stride())};
}

}  // namespace varsort::internal
