// Gauss-Jordan elimination in blocks, so that nearly all the work is in products.
#include "linalg/m_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/linalg.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kBlock = 32;

// Inverts the leading `size` rows and columns, which take up `Vectors` vectors.
template <Index Vectors, class T>
bool invert_corner(DenseOf<T>& matrix, Index size, T* pivots) {
  constexpr Index lanes = kLanesOf<T>;
  if constexpr (Vectors > 1) {
    if (size <= (Vectors - 1) * lanes) return invert_corner<Vectors - 1>(matrix, size, pivots);
  }
  const Index stride = matrix.stride();
  T* top = matrix.data();
  for (Index k = 0; k < size; ++k) {
    const T pivot = pivots[k] = top[k * stride + k];
    if (!(pivot > 0)) return false;
    Vector<T> line[Vectors], kept[Vectors];
    for (Index v = 0; v < Vectors; ++v) {
      const auto is_pivot = lane_numbers<T>() == static_cast<T>(k - v * lanes);
      line[v] = (1 / pivot) * (is_pivot ? broadcast<T>(1) : load(top + k * stride + v * lanes));
      kept[v] = is_pivot ? Vector<T>{} : broadcast<T>(1);
    }
    for (T* row = top; row < top + size * stride; row += stride) {
      const T factor = row[k];
      for (Index v = 0; v < Vectors; ++v)
        store(row + v * lanes, kept[v] * load(row + v * lanes) - factor * line[v]);
    }
    for (Index v = 0; v < Vectors; ++v) store(top + k * stride + v * lanes, line[v]);
  }
  return true;
}

template <class T>
void copy_vectors(const T* from, Index count, T* to) {
  for (Index j = 0; j < count; j += kLanesOf<T>) store(to + j, load(from + j));
}

}  // namespace

template <class T>
MMatrixInverter<T>::MMatrixInverter(Index d)
    : pivots_(d), corner_(kBlock, kBlock), lines_(kBlock, d), columns_(d, kBlock) {}

template <class T>
bool MMatrixInverter<T>::invert_in_place(DenseOf<T>& matrix, const Job& job) {
  constexpr Index kVectors = kBlock / kLanesOf<T>, kRows = 256;
  const Index d = matrix.rows(), stride = matrix.stride();
  if (d <= kBlock) return invert_corner<kVectors>(matrix, d, pivots_.data());
  for (Index begin = 0; begin < d; begin += kBlock) {
    const Index size = std::min(kBlock, d - begin);
    // With an identity in their place, the block's own columns follow from the same products.
    for (Index i = 0; i < d; ++i) {
      copy_vectors(matrix[i] + begin, size, columns_[i]);
      for (Index j = 0; j < size; j += kLanesOf<T>) store(matrix[i] + begin + j, Vector<T>{});
    }
    for (Index i = 0; i < size; ++i) {
      copy_vectors(columns_[begin + i], size, corner_[i]);
      copy_vectors(matrix[begin + i], d, lines_[i]);
      lines_[i][begin + i] = 1;
    }
    if (!invert_corner<kVectors>(corner_, size, &pivots_[begin])) return false;
    multiply<T>({size, d, size}, {corner_.data(), corner_.stride(), 1}, {lines_.data(), stride},
                {matrix[begin], stride}, Update::assign);
    const auto update = [&](Index from, Index to) {
      if (from >= to) return;
      multiply<T>({to - from, d, size}, {columns_[from], columns_.stride(), 1},
                  {matrix[begin], stride}, {matrix[from], stride}, Update::subtract);
    };
    const double nanoseconds = 0.003 * product(sizeof(T), d, d, size);
    parallel_ranges(job, d, kRows, nanoseconds, [&](Index from, Index to) {
      update(from, std::min(to, begin));
      update(std::max(from, begin + size), to);
    });
  }
  return true;
}

template <class T>
double MMatrixInverter<T>::log_determinant() const {
  double total = 0;
  for (const T pivot : pivots_) total += std::log(double{pivot});
  return total;
}

template class MMatrixInverter<float>;
template class MMatrixInverter<double>;

}  // namespace varsort::internal
