#pragma once

#include "varsort/metrics.hpp"

namespace varsort::internal {

// What `compare` gives, without the figures that take longest: the SID, the AIDs and the negative
// control.
Comparison compare_edges(const Graph& truth, const Graph& estimate, const Context& context);

}  // namespace varsort::internal
