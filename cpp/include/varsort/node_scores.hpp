// One number for each node, which may follow the causal order.
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// Of a time series, variance, r2, cev, relatives and entropy describe the columns as they are, and
/// the others what regression on the earlier steps leaves of them.
/// The values key random streams, so a new one goes last.
enum class Score : std::uint8_t {
  variance,
  r2,         ///< R^2 on all other variables. Needs more rows than columns, and O(d^3) time.
  cev,        ///< R^2 on the true parents, and 0 for a root. Needs the graph.
  relatives,  ///< The variables, itself included, correlated with it at two-sided level 0.05.
  random,     ///< 0 for every node. Sorting breaks ties at random, so it gives a random order.
  /// The place in the order that always takes the least variance given the nodes placed so far.
  conditional_variance,
  /// The place in the order that always puts last the least diagonal in the inverse covariance of
  /// the nodes that are left. It needs more rows than columns, as do blanket, neighbours and
  /// learned.
  precision,
  kurtosis,    ///< Minus the absolute excess kurtosis. Like the next two, it needs data.
  skewness,    ///< Minus the absolute skewness.
  entropy,     ///< Of the shares of the column's distinct values, in nats.
  blanket,     ///< Minus the number of partial correlations that are significant at level 0.05.
  neighbours,  ///< The same at level 0.05 / (d - 1).
  learned,     ///< A weighted sum of the ranks of cheap features; see learned.hpp.
  /// The sum over the other columns of its squared correlation with their square, less theirs with
  /// its square. It needs data.
  curvature,
};

/// `graph` is for Score::cev, and must otherwise be null. A score made from correlations throws,
/// naming the columns, if one is constant or if a regression is exact.
std::vector<double> node_scores(const Moments& moments, Score score, const Graph* graph = nullptr,
                                const Context& context = {});

/// The nodes from the lowest score to the highest, as sortnregress takes them. `seed` breaks ties.
std::vector<Node> sort_nodes(const Moments& moments, Score score, Seed seed = 0,
                             const Context& context = {});
std::vector<Node> sort_nodes(const std::vector<double>& scores, Seed seed = 0);

}  // namespace varsort
