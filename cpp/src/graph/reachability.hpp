#pragma once

#include <cstdint>

#include "linalg/dense.hpp"

namespace varsort::internal {

// Which nodes reach which, as edges are added. Every node reaches itself. Takes d^2 bits.
class Reachability {
 public:
  explicit Reachability(Index d) : reached_(DenseOf<std::uint64_t>::zeros(d, (d + 63) / 64)) {
    for (Index node = 0; node < d; ++node)
      reached_[node][node / 64] = std::uint64_t{1} << node % 64;
  }

  bool reaches(Index from, Index to) const { return (reached_[from][to / 64] >> to % 64 & 1) != 0; }

  // A mask of the nodes from `first` on, a multiple of kLanes, that `from` does not reach.
  auto unreached(Index from, Index first) const {
    const Words bits = broadcast(reached_[from][first / 64] >> first % 64);
    return (bits & (broadcast<std::uint64_t>(1) << lane_numbers<std::uint64_t>())) == 0;
  }

  void add(Index source, Index target) {
    if (reaches(source, target)) return;
    for (Index node = 0; node < reached_.rows(); ++node) {
      if (!reaches(node, source) || reaches(node, target)) continue;
      for (Index i = 0; i < reached_.cols(); i += kLanes) {
        store(reached_[node] + i, load(reached_[node] + i) | load(reached_[target] + i));
      }
    }
  }

 private:
  DenseOf<std::uint64_t> reached_;
};

}  // namespace varsort::internal
