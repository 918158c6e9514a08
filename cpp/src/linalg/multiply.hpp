// The matrix product under every heavy loop. Eigen's repacks both operands on each call, which
// costs more than the product at the sizes that dominate here, and it threads only by OpenMP.
#pragma once

#include <cstdint>

#include "linalg/dense.hpp"
#include "runtime/job.hpp"

namespace varsort::internal {

enum class Update : std::uint8_t { assign, add, subtract };

// Element (i, k) is data[i * row_stride + k * depth_stride], so a transpose costs nothing.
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

// The tile that fills the vector registers.
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr Index kTileRows = 8;
#else
constexpr Index kTileRows = 4;
#endif
constexpr Index kTileVectors = 3;
constexpr Index kTileCols = kTileVectors * kLanes;

// c (=, += or -=) a b, on one thread. Writes whole vectors, so c's padding follows b's.
template <class T>
void multiply(Shape shape, LeftFactor<T> a, Rows<const T> b, Rows<T> c, Update update);

// The same for whole matrices, on several threads if they are large. c is neither a nor b.
template <class T>
void multiply(const DenseOf<T>& a, const DenseOf<T>& b, DenseOf<T>& c, Update update,
              const Job& job);

}  // namespace varsort::internal
