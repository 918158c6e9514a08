#pragma once

#include <type_traits>

#include "runtime/simd.hpp"

namespace varsort::internal {

// Calls take(j, sum over i of weights[i] row(i)[j]) for each vector of columns.
template <class T, class Row, class Take>
[[gnu::always_inline]] inline void combine_rows(Index n_rows, const Row& row, const T* weights,
                                                Index width, const Take& take) {
  constexpr Index lanes = kLanesOf<T>;
  Index j = 0;
  const auto run = [&](auto n_vectors) {
    for (; j + n_vectors * lanes <= width; j += n_vectors * lanes) {
      Vector<T> sums[n_vectors] = {};
      for (Index i = 0; i < n_rows; ++i) {
        const T* values = row(i) + j;
        for (Index v = 0; v < n_vectors; ++v) sums[v] += weights[i] * load(values + v * lanes);
      }
      for (Index v = 0; v < n_vectors; ++v) take(j + v * lanes, sums[v]);
    }
  };
  run(std::integral_constant<Index, 8>());
  run(std::integral_constant<Index, 4>());
  run(std::integral_constant<Index, 2>());
  run(std::integral_constant<Index, 1>());
}

}  // namespace varsort::internal
