// Other units for the columns, which give the data any varsortability.
#pragma once

#include <vector>

#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"

namespace varsort {

struct RescaleOptions {
  Measure measure = Measure::path_lengths;
  /// Chooses among the orders that come near the varsortability.
  Seed seed = 0;
};

/// The positive factor for each column. 0 and 1 are met exactly on a DAG, and other values to
/// within the swap of two columns. The columns trade their standard deviations. If those tie or lie
/// within a factor of 2, they are spread evenly over a factor of at least 4 instead.
std::vector<double> rescaling_factors(const Moments& moments, const Graph& graph,
                                      double varsortability, const RescaleOptions& options = {},
                                      const Context& context = {});

}  // namespace varsort
