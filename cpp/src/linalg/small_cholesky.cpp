// Gaussian elimination turns [gram | I] into [R | inverse of R'], a few rows at a time. What the
// rows above contribute to those is one product.
#include <algorithm>
#include <cmath>

#include "linalg/small.hpp"

namespace varsort::internal::small_kernels {
namespace {

constexpr Index kStep = 8;

// Takes rows [step, i) out of columns [from, to) of row i, and scales what is left.
void finish_row(Rows<const double> factor, Rows<double> matrix, Index step, Index i, double scale,
                Index from, Index to) {
  double* row = matrix.data + i * matrix.stride;
  for (Index j = from; j < to; j += kLanes) {
    Doubles values = load(row + j);
    for (Index k = step; k < i; ++k)
      values -= factor.data[k * factor.stride + i] * load(matrix.data + k * matrix.stride + j);
    store(row + j, values * scale);
  }
}

}  // namespace

void cholesky(Index d, Rows<double> matrix) {
  const Index stride = matrix.stride;
  const auto row = [&](Index i) { return matrix.data + i * stride; };
  for (Index step = 0; step < d; step += kStep) {
    const Index end = std::min(d, step + kStep);
    if (step > 0) {
      small_kernels::multiply<double>({end - step, d - step, step}, {row(0) + step, 1, stride},
                                      {row(0) + step, stride}, {row(step) + step, stride},
                                      Update::subtract);
    }
    for (Index i = step; i < end; ++i) {
      double pivot = row(i)[i];
      for (Index k = step; k < i; ++k) pivot -= row(k)[i] * row(k)[i];
      pivot = std::sqrt(pivot);
      finish_row({matrix.data, stride}, matrix, step, i, 1 / pivot, step, d);
      std::fill(row(i), row(i) + i, 0.0);
      row(i)[i] = pivot;
    }
  }
}

void invert_transposed(const Dense& factor, Dense& inverse) {
  constexpr Index kColumns = 48;
  const Index d = factor.rows(), stride = inverse.stride();
  inverse.set_zero();
  for (Index i = 0; i < d; ++i) inverse[i][i] = 1;
  // Each block of columns is zero above its diagonal, and is solved by itself.
  for (Index from = 0; from < d; from += kColumns) {
    for (Index step = from; step < d; step += kStep) {
      const Index end = std::min(d, step + kStep), to = std::min(end, from + kColumns);
      if (step > from) {
        small_kernels::multiply<double>(
            {end - step, to - from, step - from}, {factor[from] + step, 1, factor.stride()},
            {inverse[from] + from, stride}, {inverse[step] + from, stride}, Update::subtract);
      }
      for (Index i = step; i < end; ++i) {
        finish_row({factor.data(), factor.stride()}, {inverse.data(), stride}, step, i,
                   1 / factor[i][i], from, to);
      }
    }
  }
}

}  // namespace varsort::internal::small_kernels
