#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/parallel.hpp"

namespace varsort::internal {

// A set of places that gives up its lowest first. A search that takes its nodes in causal order
// visits each once, and costs next to nothing in the parts of a graph that it does not reach.
class Frontier {
 public:
  explicit Frontier(Index n_places)
      : words_(divide_up(n_places, 64)), summary_(divide_up(n_places, 64L * 64)) {}

  void add(Index place) {
    words_[place >> 6] |= bit(place);
    summary_[place >> 12] |= bit(place >> 6);
    first_ = std::min(first_, place >> 12);
  }

  // Returns false if the set is empty.
  bool take_lowest(Index& place) {
    const auto end = static_cast<Index>(summary_.size());
    while (first_ < end && summary_[first_] == 0) ++first_;
    if (first_ == end) return false;
    const Index word = first_ * 64 + __builtin_ctzll(summary_[first_]);
    place = word * 64 + __builtin_ctzll(words_[word]);
    words_[word] &= ~bit(place);
    if (words_[word] == 0) summary_[first_] &= ~bit(word);
    return true;
  }

 private:
  static std::uint64_t bit(Index place) { return std::uint64_t{1} << (place & 63); }

  // The summary has a bit for each word that is not empty, and none before `first_`.
  std::vector<std::uint64_t> words_, summary_;
  Index first_ = 0;
};

}  // namespace varsort::internal
