// Sure independence screening: a target keeps only its most correlated predecessors.
#pragma once

#include <vector>

#include "learn/regression/parent_selection.hpp"

namespace varsort::internal {

// How many predecessors a target keeps, or nothing if there are rows enough for them all.
std::optional<Index> screened_count(const Statistics& statistics);

// Whether the correlation matrix would dwarf the data, so that regress_in_blocks should be used.
bool is_too_wide_for_correlations(const Statistics& statistics);

// The `count` predecessors most correlated with order[k], and then that node.
std::vector<Node> screen(const Dense& correlations, const std::vector<Node>& order, Index k,
                         Index count);

struct Regressions {
  std::vector<Edge> edges;
  bool used_qr = false;
};

// Regresses each target on its screened predecessors, in each order. It makes a few rows of
// correlations at a time, which serve all the orders, and holds a copy of the data.
std::vector<Regressions> regress_in_blocks(const Statistics& statistics,
                                           const std::vector<std::vector<Node>>& orders,
                                           std::vector<Node> targets,
                                           const SortnregressOptions& options, const Job& job);

}  // namespace varsort::internal
