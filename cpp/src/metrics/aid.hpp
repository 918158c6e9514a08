#pragma once

#include <cstdint>

#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

enum class Adjustment : std::uint8_t { parents, ancestors, optimal };

// An adjustment identification distance. Neither graph may have a directed cycle.
Index count_mistakes(const Graph& truth, const Graph& estimate, Adjustment adjustment,
                     const Job& job);

}  // namespace varsort::internal
