#include "linalg/multiply.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kDepthBlock = 256;
// A strip of b whose rows lie further apart than this is worth copying, if it is used often.
constexpr Index kFarBytes = 1024;

template <Index Height, Index Vectors, class T>
[[gnu::always_inline]] inline void multiply_tile(Index depth, LeftFactor<T> a, Rows<const T> b,
                                                 Rows<T> c, Update update) {
  constexpr Index lanes = kLanesOf<T>;
  Vector<T> sums[Height][Vectors];
#pragma GCC unroll 8
  for (Index i = 0; i < Height; ++i) {
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) {
      sums[i][v] = Vector<T>{};
      if (update != Update::assign) __builtin_prefetch(c.data + i * c.stride + v * lanes, 1);
    }
  }
  for (Index k = 0; k < depth; ++k, a.data += a.depth_stride, b.data += b.stride) {
    Vector<T> right[Vectors];
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) right[v] = load(b.data + v * lanes);
#pragma GCC unroll 8
    for (Index i = 0; i < Height; ++i) {
      const T left = a.data[i * a.row_stride];
#pragma GCC unroll 4
      for (Index v = 0; v < Vectors; ++v) sums[i][v] += left * right[v];
    }
  }
  const T sign = update == Update::subtract ? -1 : 1;
#pragma GCC unroll 8
  for (Index i = 0; i < Height; ++i) {
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) {
      T* out = c.data + i * c.stride + v * lanes;
      store(out, update == Update::assign ? sums[i][v] : load(out) + sign * sums[i][v]);
    }
  }
}

template <Index Height, Index Vectors, class T>
void multiply_strip(Index rows, Index depth, LeftFactor<T> a, Rows<const T> b, Rows<T> c,
                    Update update) {
  for (; rows >= Height; rows -= Height) {
    multiply_tile<Height, Vectors>(depth, a, b, c, update);
    a.data += Height * a.row_stride;
    c.data += Height * c.stride;
  }
  if constexpr (Height > 1) {
    if (rows > 0) multiply_strip<Height / 2, Vectors>(rows, depth, a, b, c, update);
  }
}

template <Index Vectors, class T>
void multiply_columns(Index rows, Index depth, LeftFactor<T> a, Rows<const T> b, Rows<T> c,
                      Update update) {
  constexpr Index width = Vectors * kLanesOf<T>;
  if (b.stride * Index{sizeof(T)} <= kFarBytes || rows < 3 * kTileRows) {
    multiply_strip<kTileRows, Vectors>(rows, depth, a, b, c, update);
    return;
  }
  alignas(64) T strip[kDepthBlock * width];
  for (Index k = 0; k < depth; ++k) {
    for (Index j = 0; j < width; j += kLanesOf<T>) {
      store(strip + k * width + j, load(b.data + k * b.stride + j));
    }
  }
  multiply_strip<kTileRows, Vectors>(rows, depth, a, Rows<const T>{strip, width}, c, update);
}

}  // namespace

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update) {
  constexpr Index lanes = kLanesOf<T>;
  const Index n_vectors = padded<T>(shape.cols) / lanes;
  for (Index k = 0; k == 0 || k < shape.depth; k += kDepthBlock) {
    const Index depth = std::min(kDepthBlock, shape.depth - k);
    const LeftFactor<T> left{a.data + k * a.depth_stride, a.row_stride, a.depth_stride};
    for (Index v = 0; v < n_vectors;) {
      const Rows<const T> right{b.data + k * b.stride + v * lanes, b.stride};
      const Rows<T> out{c.data + v * lanes, c.stride};
      const Index remaining = n_vectors - v;
      // Four go as two and two: a strip one vector wide runs at half speed.
      if (remaining == 1) {
        multiply_columns<1>(shape.rows, depth, left, right, out, update);
        v += 1;
      } else if (remaining == 2 || remaining == 4) {
        multiply_columns<2>(shape.rows, depth, left, right, out, update);
        v += 2;
      } else {
        multiply_columns<3>(shape.rows, depth, left, right, out, update);
        v += 3;
      }
    }
    if (update == Update::assign) update = Update::add;
  }
}

template <class T>
void multiply(const DenseOf<T>& a, const DenseOf<T>& b, DenseOf<T>& c, Update update,
              const Job& job) {
  const auto band = [&](Index begin, Index end) {
    multiply<T>({end - begin, b.cols(), b.rows()}, {a[begin], a.stride(), 1},
                {b.data(), b.stride()}, {c[begin], c.stride()}, update);
  };
  constexpr Index kMostRows = 128;
  if (a.rows() <= kMostRows) return band(0, a.rows());
  const Index step = round_up(divide_up(a.rows(), round_up(divide_up(a.rows(), kMostRows), 2)), 8);
  parallel_ranges(job, a.rows(), step, 0.0025 * product(sizeof(T), a.rows(), b.rows(), b.cols()),
                  band);
}

template void multiply(Shape, LeftFactor<double>, Rows<const double>, Rows<double>, Update);
template void multiply(Shape, LeftFactor<float>, Rows<const float>, Rows<float>, Update);
template void multiply(const Dense&, const Dense&, Dense&, Update, const Job&);
template void multiply(const DenseOf<float>&, const DenseOf<float>&, DenseOf<float>&, Update,
                       const Job&);

}  // namespace varsort::internal
