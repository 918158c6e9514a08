// Results as Eigen objects. Inputs need no adapter: MatrixView takes Eigen types as they are.
#pragma once

#include <Eigen/Core>

#include "varsort/matrix.hpp"

namespace varsort {

/// A view of `matrix`, valid for as long as it lives.
inline Eigen::Map<const Eigen::MatrixXd> as_eigen(const Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}
void as_eigen(Matrix&&) = delete;

}  // namespace varsort
