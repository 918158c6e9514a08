#pragma once

#include <cstdint>

#include "runtime/random.hpp"
#include "runtime/simd.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Random numbers by the array. Eight generators run side by side on every instruction set, so the
// numbers do not depend on the width of the vectors.
class NoiseStream {
 public:
  // A call uses up whole groups, so a longer draw starts with the values of a shorter one.
  static constexpr Index kGroup = 16;

  explicit NoiseStream(std::uint64_t key);

  // Strictly between 0 and 1. `count` is a multiple of kGroup.
  void uniforms(double* out, Index count);
  // With mean 0 and the standard deviation `scale`.
  void fill(Noise noise, double scale, double* out, Index count);

 private:
  static constexpr Index kGenerators = 8;

  Xoshiro<Words> engines_[kGenerators / kLanes];
};

}  // namespace varsort::internal
