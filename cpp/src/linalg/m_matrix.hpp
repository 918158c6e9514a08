#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

// Inverts square matrices that have no positive entry off the diagonal. Such a matrix needs no
// pivoting, and only its pivots can lose digits, so single precision often serves.
template <class T>
class MMatrixInverter {
 public:
  explicit MMatrixInverter(Index d);

  // Returns false, and leaves nonsense, unless every pivot is positive. Only then is it an
  // M-matrix, whose inverse has no negative entry.
  bool invert_in_place(DenseOf<T>& matrix, const Job& job);
  // Of the last matrix that was inverted.
  double log_determinant() const;

 private:
  std::vector<T> pivots_;
  DenseOf<T> corner_, lines_, columns_;
};

}  // namespace varsort::internal
