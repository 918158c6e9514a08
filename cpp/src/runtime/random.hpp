// Seeded streams. The standard's distributions differ between platforms, so these are our own.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "varsort/random_dag.hpp"

namespace varsort::internal {

// Keeps functions that share a seed independent. Changing a value changes users' results.
enum class Purpose : std::uint8_t {
  graph = 1,
  labels = 2,
  weights = 3,
  noise_std = 4,
  noise = 5,
  ties = 6,
  functions = 7,
  scaling = 8,
  pilot = 9,
  counts = 10,
  chains = 11,
  permutations = 12,
  bootstrap = 13,
  causal_orders = 14,
  random_orders = 15,
  units = 16,
  restarts = 17,
  balancing = 18,
  gaussian_part = 19,
  lagged_edges = 20,
  series = 21,
  targets = 22,
  items = 23,
};

constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

// SplitMix64's finaliser. Word is std::uint64_t, or a vector of them.
template <class Word>
Word mix(Word z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

inline std::uint64_t stream_key(Seed seed, Purpose purpose, Index item = 0, Index block = 0) {
  std::uint64_t key = mix(seed + kGoldenGamma);
  for (const Index part : {static_cast<Index>(purpose), item, block}) {
    key = mix((key ^ static_cast<std::uint64_t>(part)) + kGoldenGamma);
  }
  return key;
}

// xoshiro256++ (Blackman and Vigna 2021), seeded by SplitMix64.
template <class Word>
class Xoshiro {
 public:
  Xoshiro() = default;
  explicit Xoshiro(Word key) {
    for (Word& word : state_) word = mix(key += kGoldenGamma);
  }

  Word next() {
    auto& [a, b, c, d] = state_;
    const Word result = rotate(a + d, 23) + a;
    const Word shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate(d, 45);
    return result;
  }

 private:
  static Word rotate(Word x, int bits) { return (x << bits) | (x >> (64 - bits)); }

  Word state_[4];
};

class Random {
 public:
  Random(Seed seed, Purpose purpose, Index item = 0, Index block = 0)
      : engine_(stream_key(seed, purpose, item, block)) {}

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_.next() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  bool coin() { return (engine_.next() >> 63) != 0; }

  // Uniform on 0 .. count - 1, by Lemire's multiply and reject.
  Index below(Index count) {
    const auto range = static_cast<std::uint64_t>(count);
    while (true) {
      const __uint128_t wide = static_cast<__uint128_t>(engine_.next()) * range;
      const auto low = static_cast<std::uint64_t>(wide);
      if (low >= range || low >= (0 - range) % range) return static_cast<Index>(wide >> 64);
    }
  }

  template <class T>
  void shuffle(T* items, Index count) {
    for (Index i = count - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

  std::vector<Node> permutation(Index count) {
    std::vector<Node> nodes(count);
    std::iota(nodes.begin(), nodes.end(), 0);
    shuffle(nodes.data(), count);
    return nodes;
  }

 private:
  Xoshiro<std::uint64_t> engine_;
};

}  // namespace varsort::internal
