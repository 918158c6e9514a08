#include <algorithm>

#include "linalg/small.hpp"

namespace varsort::internal::small_kernels {
namespace {

// A tile of this many rows, three vectors wide, fills the registers.
constexpr Index kTileRows = kVectorRegisters / 4;

template <Index Height, Index Vectors, class T>
[[gnu::always_inline]] inline void multiply_tile(Index depth, LeftFactor<T> a, Rows<const T> b,
                                                 Rows<T> c, Update update) {
  constexpr Index lanes = kLanesOf<T>;
  Vector<T> sums[Height][Vectors];
#pragma GCC unroll 8
  for (Index i = 0; i < Height; ++i) {
#pragma GCC unroll 4
    for (Index v = 0; v < Vectors; ++v) sums[i][v] = Vector<T>{};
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

}  // namespace

template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update) {
  constexpr Index lanes = kLanesOf<T>;
  const Index n_vectors = padded<T>(shape.cols) / lanes;
  for (Index v = 0; v < n_vectors;) {
    const Rows<const T> right{b.data + v * lanes, b.stride};
    const Rows<T> out{c.data + v * lanes, c.stride};
    const Index remaining = n_vectors - v;
    // Four go as two and two: a strip one vector wide runs at half speed.
    if (remaining == 1) {
      multiply_strip<kTileRows, 1>(shape.rows, shape.depth, a, right, out, update);
      v += 1;
    } else if (remaining == 2 || remaining == 4) {
      multiply_strip<kTileRows, 2>(shape.rows, shape.depth, a, right, out, update);
      v += 2;
    } else {
      multiply_strip<kTileRows, 3>(shape.rows, shape.depth, a, right, out, update);
      v += 3;
    }
  }
}

template void multiply(Shape, LeftFactor<double>, Rows<const double>, Rows<double>, Update);
template void multiply(Shape, LeftFactor<float>, Rows<const float>, Rows<float>, Update);

void add_gram(const Dense& data, Index n_rows, Dense& gram) {
  constexpr Index kStep = 8;
  const Index d = gram.rows();
  for (Index i = 0; i < d; i += kStep) {
    small_kernels::multiply<double>({std::min(kStep, d - i), d - i, n_rows},
                                    {data[0] + i, 1, data.stride()}, {data[0] + i, data.stride()},
                                    {gram[i] + i, gram.stride()}, Update::add);
  }
}

}  // namespace varsort::internal::small_kernels
