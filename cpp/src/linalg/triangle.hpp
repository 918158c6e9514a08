#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "runtime/simd.hpp"

namespace varsort::internal {

// The rotations by which one row gathers, from each later row in turn, its part in some column.
class Gathering {
 public:
  explicit Gathering(double part) : gathered_(part), squares_(part * part) {}

  void take(double part) {
    squares_ += part * part;
    const double norm = std::sqrt(squares_);
    cosine_ = gathered_ / norm;
    sine_ = part / norm;
    gathered_ = norm;
  }
  double gathered() const { return gathered_; }

  // Applies the latest rotation. Updates the gathering row, and returns what is left of the other.
  Doubles turn(double* carried, Doubles next) const {
    const Doubles before = load(carried);
    store(carried, cosine_ * before + sine_ * next);
    return cosine_ * next - sine_ * before;
  }

 private:
  double gathered_, squares_, cosine_ = 1, sine_ = 0;
};

// A lower triangular matrix T that gains and loses one row and column at a time. Groups of rows are
// interleaved vector by vector, so that a pass reads memory straight through.
//
// Every array argument is padded to whole groups, with finite values.
class Triangle {
 public:
  // `count` rounded up to whole groups, which are also whole vectors.
  static constexpr Index whole_groups(Index count) { return (count + kGroup - 1) & -kGroup; }

  Index size() const { return size_; }
  double operator()(Index i, Index j) const { return *at(i, j); }
  void clear() { size_ = 0; }
  // `row` is zero past the diagonal.
  void append(const double* row);
  // Rotates the rows until only one has a part in this column, and removes that row and the column.
  // The row is written to `removed`, with all its columns.
  void remove(Index column, double* removed);

  // y -= T' weights
  void subtract_rows(const double* weights, double* y) const;
  // shares = T x, and then y -= T' shares, in one pass.
  void subtract_projections(const double* x, double* shares, double* y) const;

 private:
  static constexpr Index kGroup = kVectorRegisters / 4;

  static Index start_of_group(Index group) { return group * (group + 1) / 2 * kGroup * kGroup; }
  static Index offset(Index i, Index j) {
    return start_of_group(i / kGroup) + i % kGroup * kLanes + (j & -kLanes) * kGroup + j % kLanes;
  }
  double* at(Index i, Index j) { return reinterpret_cast<double*>(vectors_.data()) + offset(i, j); }
  const double* at(Index i, Index j) const {
    return reinterpret_cast<const double*>(vectors_.data()) + offset(i, j);
  }
  Index width_of_group(Index first) const { return padded(std::min(first + kGroup, size_)); }

  template <bool kSubtracts, bool kProjects>
  void pass(Index first, const double* weights, const double* x, double* shares, double* y) const;

  Index size_ = 0;
  // The rows that the last group lacks are zero.
  std::vector<Doubles> vectors_;
};

}  // namespace varsort::internal
