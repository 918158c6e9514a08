#pragma once

#include <vector>

#include "varsort/metrics.hpp"
#include "varsort/random_dag.hpp"

namespace varsort::internal {

// Edge counts are sums over the edges' targets, so a sample of targets estimates them.
//
// This is priority sampling (Duffield, Lund and Thorup, 2007). A node with many true parents is
// likelier to be drawn and counts for less, so that no hub decides the result by luck. A larger
// sample extends a smaller one.
class TargetSample {
 public:
  // Keeps a reference to the truth, which has no undirected edge.
  TargetSample(const Graph& truth, Seed seed);

  std::vector<Node> targets(Index begin, Index end) const;

  // The figures of a whole DAG, from its edges into the first `count` targets: the SHD, and the
  // precision, recall and F1 of edges and of the skeleton. Those of the jackknife follow.
  std::vector<Comparison> estimate(const Graph& part, Index count, Index n_replicates) const;

 private:
  const Graph& truth_;
  struct Draw {
    double priority, size;
    Node node;
  };
  std::vector<Draw> draws_;
};

}  // namespace varsort::internal
