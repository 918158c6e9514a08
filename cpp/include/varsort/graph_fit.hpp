// Whether a graph that is said to be true fits the data.
#pragma once

#include <optional>

#include "varsort/graph.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// Each figure is the linear dependence that a graph explains: the sum over the nodes of
/// -log(1 - R^2) on their parents, with R^2 adjusted for the number of parents.
struct GraphFit {
  double given = 0;
  /// With every edge reversed.
  double transposed = 0;
  /// The mean over a few random relabellings of the nodes.
  double shuffled = 0;
  /// Of a complete DAG, which explains all. It is empty for n < 1.2 d.
  std::optional<double> complete;
};

/// A graph that is no DAG is oriented by random_causal_order, and loses the edges that go against
/// it. Throws, naming the columns, if one is constant or if a regression is exact.
GraphFit graph_fit(const Moments& moments, const Graph& graph, Seed seed = 0,
                   const Context& context = {});

/// The chance that an edge joins more dependent columns than a random pair does: about 1/2 if the
/// graph has nothing to do with the data. It is the larger of the chances by partial correlation,
/// which sees past a hidden cause, and by the mutual information of binned values, which sees any
/// shape. It takes up to 400 edges, and needs more rows than columns.
double edge_dependence(const Moments& moments, const Graph& graph, Seed seed = 0,
                       const Context& context = {});

}  // namespace varsort
