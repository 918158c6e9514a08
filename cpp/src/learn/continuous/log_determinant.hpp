#pragma once

#include <optional>

#include "linalg/m_matrix.hpp"

namespace varsort::internal {

// h(W) = -log det(s I - W o W) + d log s. Its domain is where W o W has a spectral radius below s.
class LogDeterminant {
 public:
  explicit LogDeterminant(Index d);

  // Writes h's derivative in each squared weight. Returns false outside the domain.
  bool differentiate(const Dense& weights, double s, Dense& slopes, const Job& job);
  // Empty outside the domain.
  std::optional<double> value(const Dense& weights, double s, const Job& job);

 private:
  DenseOf<float> single_;
  Dense full_;
  MMatrixInverter<float> single_inverter_;
  MMatrixInverter<double> full_inverter_;
};

}  // namespace varsort::internal
