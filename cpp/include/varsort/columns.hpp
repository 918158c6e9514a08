// What the values of each column look like, apart from their moments.
#pragma once

#include <optional>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/moments.hpp"

namespace varsort {

struct ColumnProfile {
  Index n_distinct = 0;
  /// Whether it has 2 to 20 distinct values, and at least 5 rows for each on average.
  bool is_discrete = false;
  /// Of the distinct values' shares, in nats.
  double entropy = 0;
  /// A value such as -999 that lies far from the others or is far more frequent, and its count.
  std::optional<double> missing_code;
  Index n_missing = 0;
};

/// Takes O(n d). Throws if the moments come from a covariance matrix.
std::vector<ColumnProfile> profile_columns(const Moments& moments, const Context& context = {});

}  // namespace varsort
