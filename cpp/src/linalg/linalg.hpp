// All the linear algebra that the rest of the core uses. Eigen does it, except on matrices so small
// that the kernels of small.hpp are clearly faster. The choice goes by size alone, and so do the
// tiles that threads share, so the thread count changes no bit of a result.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

enum class Update : std::uint8_t { assign, add, subtract };

// Element (i, k) is data[i * row_stride + k * depth_stride]. One of the two strides is 1, so a
// transpose costs nothing.
template <class T>
struct LeftFactor {
  const T* data;
  Index row_stride;
  Index depth_stride;
};

// Row-major, with rows readable up to a whole number of vectors.
template <class T>
struct Rows {
  T* data;
  Index stride;
};

struct Shape {
  Index rows;
  Index cols;
  Index depth;
};

// c (=, += or -=) a b, on one thread. Writes whole vectors, so c's padding follows b's.
template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update);

// The same for whole matrices, on several threads if they are large. c is neither a nor b.
template <class T>
void multiply(const DenseOf<T>& a, const DenseOf<T>& b, DenseOf<T>& c, Update update,
              const Job& job);

// Adds x'x to the upper triangle of `gram`, where x is the first rows of `data`, whose padding is
// zero. What it leaves in the lower triangle has no meaning.
void add_gram(const Dense& data, Index n_rows, Dense& gram, const Job& job);

// The matrix of inner products of some rows, on one thread. Their padding is zero.
Dense inner_products(const std::vector<const double*>& rows, Index length);

// How many rows of d columns it is fastest to add at a time.
Index gram_chunk_rows(Index d);

// Writes the upper triangular R with R'R = gram to `factor`, which may be `gram` itself, and, if
// asked, the lower triangular inverse of R'. Where gram is not positive definite, the diagonal of
// R is not positive from that row on; earlier rows are sound.
void cholesky(const Dense& gram, Dense& factor, Dense* inverse, const Job& job);

// Writes the inverse of R' for a given upper triangular R.
void invert_transposed(const Dense& factor, Dense& inverse, const Job& job);

// Inverts a square matrix, with partial pivoting. The product of `pivots` is the determinant, up
// to its sign. A singular matrix gives values that are not finite.
void invert_in_place(Dense& matrix, std::vector<double>& pivots, const Job& job);

// Writes rows [first, first + count) of one column of a matrix to `out`.
using ReadColumn = std::function<void(Index column, Index first, Index count, double* out)>;

// Writes the R of a QR factorization, with a non-negative diagonal. The matrix has as many columns
// as `factor`. It passes through a few rows at a time, and is never held whole.
void qr(const ReadColumn& read, Index n_rows, Dense& factor, const Job& job);

}  // namespace varsort::internal
