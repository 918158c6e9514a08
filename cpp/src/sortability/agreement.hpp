// Sortability itself: how far a ranking agrees with a graph's items.
#pragma once

#include "sortability/ranking.hpp"
#include "varsort/sortability.hpp"

namespace varsort::internal {

// Keeping rises minus falls, and not a running mean, makes all ties come to exactly one half.
struct Tally {
  double balance = 0, total = 0;

  // Throws if there was no item.
  double share() const;
};

// Throws if the measure is undefined for the graph. The functions below assume that it is not.
void require_items(const Graph& graph, Measure measure, const Job& job);

double agreement(const Ranking& ranking, const Graph& graph, Measure measure, const Job& job);

}  // namespace varsort::internal
