// A sample of the (cause, effect) items that a sortability counts, for graphs too large to test
// whole.
#pragma once

#include <vector>

#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"

namespace varsort {

struct ItemSample {
  struct Item {
    /// Places in `nodes`.
    Node cause, effect;
    /// How many of the graph's items it stands for.
    double weight;
    /// Items of one cluster follow each other. They were drawn together, and so err together.
    Index cluster;
  };
  /// The nodes of the graph that the items involve.
  std::vector<Node> nodes;
  std::vector<Item> items;
};

/// Draws about `count` items, for any measure but all_paths. It walks from fewer causes, and takes
/// more items from each, where walks are long. Throws where `sortability` would.
ItemSample sample_items(const Graph& graph, Measure measure, Index count, Seed seed,
                        const Context& context = {});

/// Whether some node reaches another that does not reach it, so that Measure::ancestors is defined.
bool has_ancestors(const Graph& graph);

}  // namespace varsort
