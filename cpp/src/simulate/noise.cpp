#include "simulate/noise.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/elementwise.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

constexpr Index kBatch = 256;
constexpr Index kHalf = NoiseStream::kGroup / 2;

// Box and Muller's transform. A group's first half gives the radii and its second the angles.
void to_gaussian(double* values, Index count) {
  alignas(64) double radii[kBatch / 2];
  for (Index i = 0; i < count / 2; i += kHalf) std::copy_n(values + 2 * i, kHalf, radii + i);
  log_in_place(radii, count / 2);
  for (Index i = 0; i < count / 2; ++i) radii[i] = std::sqrt(-2 * radii[i]);
  for (Index i = 0; i < count / 2; i += kHalf) {
    for (Index lane = 0; lane < kHalf; lane += kLanes) {
      double* pair = values + 2 * i + lane;
      const Doubles radius = load(radii + i + lane), turns = load(pair + kHalf);
      store(pair, radius * cos_turns(turns));
      store(pair + kHalf, radius * sin_turns(turns));
    }
  }
}

void to_laplace(double* values, Index count) {
  alignas(64) double tails[kBatch];
  for (Index i = 0; i < count; ++i) tails[i] = 2 * std::min(values[i], 1 - values[i]);
  log_in_place(tails, count);
  for (Index i = 0; i < count; ++i) values[i] = std::copysign(tails[i], values[i] - 0.5);
}

struct Location {
  double mean, deviation;
};

// Turns uniform numbers into the noise's shape, and returns the mean and signed scale that are left
// to remove.
Location shape(Noise noise, double* values, Index count) {
  switch (noise) {
    case Noise::gauss:
      to_gaussian(values, count);
      return {0, 1};
    case Noise::exponential:
      log_in_place(values, count);
      return {-1, -1};
    case Noise::gumbel:
      log_in_place(values, count);
      for (Index i = 0; i < count; ++i) values[i] = -values[i];
      log_in_place(values, count);
      return {-0.5772156649015329, -1.282549830161864};  // Euler's constant, and pi / sqrt(6)
    case Noise::laplace:
      to_laplace(values, count);
      return {0, std::sqrt(2.0)};
    case Noise::uniform:
      break;
  }
  return {0.5, std::sqrt(1.0 / 12)};
}

}  // namespace

NoiseStream::NoiseStream(std::uint64_t key) {
  // Each generator takes its own four steps of one SplitMix64 sequence.
  Words keys = key + lane_numbers<std::uint64_t>() * (4 * kGoldenGamma);
  for (Xoshiro<Words>& engine : engines_) {
    engine = Xoshiro<Words>(keys);
    keys += kLanes * 4 * kGoldenGamma;
  }
}

void NoiseStream::uniforms(double* out, Index count) {
  constexpr std::uint64_t kExponentOfOne = std::uint64_t{1023} << 52;
  for (Index part = 0; part < kGenerators / kLanes; ++part) {
    Xoshiro<Words> engine = engines_[part];
    for (Index i = part * kLanes; i < count; i += kGenerators) {
      store(out + i, bit_cast<Doubles>((engine.next() >> 12) | kExponentOfOne) - (1 - 0x1p-53));
    }
    engines_[part] = engine;
  }
}

void NoiseStream::fill(Noise noise, double scale, double* out, Index count) {
  alignas(64) double values[kBatch];
  for (Index done = 0; done < count; done += kBatch) {
    const Index wanted = std::min(kBatch, count - done), drawn = round_up(wanted, kGroup);
    uniforms(values, drawn);
    const Location location = shape(noise, values, drawn);
    const double factor = scale / location.deviation;
    for (Index i = 0; i < wanted; ++i) out[done + i] = (values[i] - location.mean) * factor;
  }
}

}  // namespace varsort::internal
