// The dense factor is read in no order, so it passes through in strips that fit the cache.
#include "linalg/sparse.hpp"

#include <algorithm>
#include <utility>

#include "linalg/combine_rows.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

template <class T>
constexpr Index kStrip = 256 / sizeof(T);

template <class T>
double nanoseconds(const SparseRows<T>& a, Index width) {
  return 0.006 * product(a.size() + 4 * a.rows, width, sizeof(T));
}

// Rows of a strip lie side by side, where a Dense would space them out.
template <class T>
Buffer<T> make_strip(Index rows) {
  return make_buffer<T>(rows, kStrip<T>, "a work matrix");
}

// c = factor a strip
template <class T>
void multiply_strip(const SparseRows<T>& a, T factor, const T* strip, Index width, Rows<T> c) {
  for (Index first = 0; first < a.n_runs(); first += a.rows) {
    for (Index i = 0; i < a.rows; ++i) {
      const Index begin = a.starts[first + i];
      const std::int32_t* columns = a.columns.data() + begin;
      T* out = c.data + i * c.stride;
      combine_rows(
          a.starts[first + i + 1] - begin, [=](Index k) { return strip + columns[k] * kStrip<T>; },
          a.values.data() + begin, width,
          [=](Index j, Vector<T> total) {
            store(out + j, first == 0 ? factor * total : load(out + j) + factor * total);
          });
    }
  }
}

}  // namespace

SparseRows<double> sparse_rows(const Dense& matrix) {
  SparseRows<double> sparse;
  sparse.rows = matrix.rows();
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (std::int32_t j = 0; j < matrix.cols(); ++j) {
      if (matrix[i][j] == 0) continue;
      sparse.columns.push_back(j);
      sparse.values.push_back(matrix[i][j]);
    }
    sparse.starts.push_back(static_cast<Index>(sparse.values.size()));
  }
  return sparse;
}

template <class T>
void multiply(const SparseRows<T>& a, const DenseOf<T>& b, DenseOf<T>& c, const Job& job) {
  const Index width = padded<T>(b.cols());
  run_workers(job, divide_up(width, kStrip<T>), nanoseconds(a, width), [&](Tasks& tasks) {
    const Buffer<T> strip = make_strip<T>(b.rows());
    for (Index task = 0; tasks.next(task);) {
      const Index first = task * kStrip<T>, count = std::min(kStrip<T>, width - first);
      for (Index i = 0; i < b.rows(); ++i) {
        for (Index j = 0; j < count; j += kLanesOf<T>)
          store(strip.get() + i * kStrip<T> + j, load(b[i] + first + j));
      }
      multiply_strip<T>(a, 1, strip.get(), count, {c.data() + first, c.stride()});
    }
  });
}

// By Horner's rule, a (I + a / 2 (I + a / 3 (...))), in which no strip needs another.
template <class T>
void sum_exponential_series(const SparseRows<T>& a, int degree, DenseOf<T>& sums, const Job& job) {
  const Index d = a.rows, width = padded<T>(d);
  run_workers(job, divide_up(width, kStrip<T>), degree * nanoseconds(a, width), [&](Tasks& tasks) {
    Buffer<T> strip = make_strip<T>(d), next = make_strip<T>(d);
    for (Index task = 0; tasks.next(task);) {
      const Index first = task * kStrip<T>, count = std::min(kStrip<T>, width - first);
      std::fill_n(strip.get(), d * kStrip<T>, T{0});
      for (int power = degree; power > 0; --power) {
        for (Index j = 0; j < std::min(count, d - first); ++j)
          strip.get()[(first + j) * kStrip<T> + j] += 1;
        const Rows<T> out = power > 1 ? Rows<T>{next.get(), kStrip<T>}
                                      : Rows<T>{sums.data() + first, sums.stride()};
        multiply_strip(a, 1 / static_cast<T>(power), strip.get(), count, out);
        std::swap(strip, next);
      }
    }
  });
}

template void multiply(const SparseRows<double>&, const Dense&, Dense&, const Job&);
template void multiply(const SparseRows<float>&, const DenseOf<float>&, DenseOf<float>&,
                       const Job&);
template void sum_exponential_series(const SparseRows<double>&, int, Dense&, const Job&);
template void sum_exponential_series(const SparseRows<float>&, int, DenseOf<float>&, const Job&);

}  // namespace varsort::internal
