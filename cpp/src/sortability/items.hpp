// Lists the (cause, effect) items that a measure counts, whatever the scores.
#pragma once

#include <functional>
#include <vector>

#include "runtime/job.hpp"
#include "varsort/graph.hpp"
#include "varsort/sortability.hpp"

namespace varsort::internal {

// Items with one cause. An effect may appear more than once.
struct Items {
  Node cause;
  const Node* effects;
  // In proportion to the number of items for each effect. Null means one each.
  const double* weights;
  Index size;
};

// The items are cut into at most this many parts, by the graph alone.
Index most_item_parts(const Graph& graph);

// Calls visit(part, items) until each item has been given once. Different parts may be visited
// at the same time. `nanoseconds_per_item` is the visitor's rough cost.
void for_each_item(const Graph& graph, Measure measure, double nanoseconds_per_item, const Job& job,
                   const std::function<void(Index, const Items&)>& visit);

// Calls visit(i, items) with all the items of causes[i], if it has any, for any measure but
// all_paths. Different causes may be visited at the same time.
void for_items_from(const std::vector<Node>& causes, const Graph& graph, Measure measure,
                    const Job& job, const std::function<void(Index, const Items&)>& visit);

}  // namespace varsort::internal
