// From the names in a long list of edges to the numbers of nodes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "varsort/graph.hpp"

namespace varsort {

/// Text as Arrow holds it: name i is bytes[offsets[i]] up to bytes[offsets[i + 1]].
struct PackedNames {
  const char* bytes = nullptr;
  const std::int32_t* offsets = nullptr;
  Index size = 0;
};

struct NumberedNames {
  /// Each name once, in the order of its bytes. They point into the input.
  std::vector<std::string_view> distinct;
  /// For each name of each part in turn, its place in `distinct`.
  std::vector<Node> numbers;
};

/// Takes O(names + distinct log distinct).
NumberedNames number_names(const std::vector<PackedNames>& parts);

}  // namespace varsort
