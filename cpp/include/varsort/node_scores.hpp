// One number for each node, which may follow the causal order.
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/moments.hpp"

namespace varsort {

/// The values key random streams, so a new one goes last.
enum class Score : std::uint8_t {
  variance,
  r2,         ///< R^2 on all other variables. Needs more rows than columns, and O(d^3) time.
  cev,        ///< R^2 on the true parents, and 0 for a root. Needs the graph.
  relatives,  ///< The variables, itself included, correlated with it at two-sided level 0.05.
  random,     ///< 0 for every node. Sorting breaks ties at random, so it gives a random order.
};

/// `graph` is for Score::cev, and must otherwise be null. A score made from correlations throws,
/// naming the columns, if one is constant or if a regression is exact.
std::vector<double> node_scores(const Moments& moments, Score score, const Graph* graph = nullptr,
                                const Context& context = {});

}  // namespace varsort
