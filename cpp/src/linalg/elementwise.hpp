// Vectorised functions on arrays. `count` is a whole number of vectors.
#pragma once

#include "runtime/simd.hpp"

namespace varsort::internal {

void exp_in_place(double* values, Index count);
void exp_in_place(float* values, Index count);
void log_in_place(double* values, Index count);

// sin(2 pi turns), to within 1e-15. Eigen 3.4 has no vectorised sine for doubles.
inline Doubles sin_turns(Doubles turns) {
  constexpr double kRounder = 0x1.8p52;
  // With k the nearest whole number of half turns, the sine is (-1)^k sin(pi (2 turns - k)).
  const Doubles halves = turns + turns, shifted = halves + kRounder;
  const Doubles x = min(max(halves - (shifted - kRounder), broadcast(-0.5)), broadcast(0.5));
  const Doubles square = x * x;
  // A Chebyshev fit of sin(pi x) / x in x^2.
  constexpr double kCoefficients[] = {
      -2.113362735205297e-05, 0.0004659870158043378, -0.0073703643265304155, 0.08214587881631043,
      -0.599264528825224,     2.5501640398618677,    -5.1677127800497855,    3.1415926535897927};
  Doubles series = broadcast(kCoefficients[0]);
  for (int i = 1; i < 8; ++i) series = series * square + kCoefficients[i];
  return bit_cast<Doubles>(bit_cast<Words>(series * x) ^ (bit_cast<Words>(shifted) << 63));
}

inline Doubles cos_turns(Doubles turns) { return sin_turns(turns + 0.25); }

}  // namespace varsort::internal
