#include "linalg/linalg.hpp"

#include <algorithm>

#include "linalg/small.hpp"
#include "linalg/tiled.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

// The widest matrices for our own kernels. docs/speed.md has the timings behind these.
constexpr Index kSmallProduct = 128;
constexpr Index kSmallGram = 384;
constexpr Index kSmallCholesky = 768;
constexpr Index kSmallInverse = 1024;

template <class T>
void multiply_by_size(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update,
                      const Job& job) {
  if (std::min({shape.rows, shape.cols, shape.depth}) <= kSmallProduct) {
    small_kernels::multiply(shape, a, b, c, update);
  } else {
    tiled::multiply(shape, a, b, c, update, job);
  }
}

}  // namespace

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update) {
  const Context unwatched;
  multiply_by_size(shape, a, b, c, update, Job(unwatched).nested());
}

template <class T>
void multiply(const DenseOf<T>& a, const DenseOf<T>& b, DenseOf<T>& c, Update update,
              const Job& job) {
  multiply_by_size<T>({a.rows(), b.cols(), b.rows()}, {a.data(), a.stride(), 1},
                      {b.data(), b.stride()}, {c.data(), c.stride()}, update, job);
}

template void multiply(Shape, LeftFactor<double>, Rows<const double>, Rows<double>, Update);
template void multiply(Shape, LeftFactor<float>, Rows<const float>, Rows<float>, Update);
template void multiply(const Dense&, const Dense&, Dense&, Update, const Job&);
template void multiply(const DenseOf<float>&, const DenseOf<float>&, DenseOf<float>&, Update,
                       const Job&);

void add_gram(const Dense& data, Index n_rows, Dense& gram, const Job& job) {
  if (gram.rows() <= kSmallGram) {
    small_kernels::add_gram(data, n_rows, gram);
  } else {
    tiled::add_gram(data, n_rows, gram, job);
  }
}

Index gram_chunk_rows(Index d) { return d <= 24 ? 192 : tiled::depth_of_pass(d); }

void cholesky(const Dense& gram, Dense& factor, Dense* inverse, const Job& job) {
  const Index d = gram.rows();
  parallel_ranges(job.stage(0, 0), d, 128, 0.5 * product(d, d), [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      std::fill_n(factor[i], i, 0.0);
      if (&gram != &factor) std::copy(gram[i] + i, gram[i] + gram.stride(), factor[i] + i);
    }
  });
  if (d <= kSmallCholesky) {
    small_kernels::cholesky(d, {factor.data(), factor.stride()});
  } else {
    tiled::cholesky(factor, job.stage(0, 0.5));
  }
  if (inverse) invert_transposed(factor, *inverse, job.stage(0.5, 1));
}

void invert_transposed(const Dense& factor, Dense& inverse, const Job& job) {
  if (factor.rows() <= kSmallCholesky) {
    small_kernels::invert_transposed(factor, inverse);
  } else {
    tiled::invert_transposed(factor, inverse, job);
  }
}

void invert_in_place(Dense& matrix, std::vector<double>& pivots, const Job& job) {
  if (matrix.rows() <= kSmallInverse) {
    small_kernels::invert_in_place(matrix, pivots);
  } else {
    tiled::invert_in_place(matrix, pivots, job);
  }
}

}  // namespace varsort::internal
