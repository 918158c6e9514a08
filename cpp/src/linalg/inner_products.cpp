#include <algorithm>

#include "linalg/linalg.hpp"

namespace varsort::internal {

Dense inner_products(const std::vector<const double*>& rows, Index length) {
  // A tile's sums and its rows fill the registers.
  constexpr Index kTile = kVectorRegisters == 32 ? 4 : 3;
  const auto count = static_cast<Index>(rows.size());
  auto products = Dense::zeros(count, count);
  for (Index top = 0; top < count; top += kTile) {
    for (Index left = top; left < count; left += kTile) {
      const double *ones[kTile], *others[kTile];
      for (Index i = 0; i < kTile; ++i) {
        ones[i] = rows[std::min(top + i, count - 1)];
        others[i] = rows[std::min(left + i, count - 1)];
      }
      Doubles sums[kTile][kTile] = {};
      for (Index k = 0; k < length; k += kLanes) {
#pragma GCC unroll 4
        for (Index i = 0; i < kTile; ++i) {
#pragma GCC unroll 4
          for (Index j = 0; j < kTile; ++j) sums[i][j] += load(ones[i] + k) * load(others[j] + k);
        }
      }
#pragma GCC unroll 4
      for (Index i = 0; i < kTile; ++i) {
#pragma GCC unroll 4
        for (Index j = 0; j < kTile; ++j) {
          if (top + i < count && left + j < count)
            products[top + i][left + j] = products[left + j][top + i] = sum(sums[i][j]);
        }
      }
    }
  }
  return products;
}

}  // namespace varsort::internal
