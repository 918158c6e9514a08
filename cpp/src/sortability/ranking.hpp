// Scores together with the rule that says which of them tie.
#pragma once

#include <vector>

#include "moments/statistics.hpp"
#include "runtime/job.hpp"
#include "varsort/node_scores.hpp"
#include "varsort/random_dag.hpp"

namespace varsort::internal {

constexpr double kDefaultTolerance = 1e-9;

struct Ranking {
  // A key is higher than another only if it passes the other's ceiling.
  double ceiling(double key) const {
    return key > 0 ? key / (1 - tolerance) : key * (1 - tolerance);
  }

  // The nodes from lowest to highest, with ties in random order.
  std::vector<Node> order(Seed seed) const;

  // Each node's rank, from -1/2 to 1/2. Nodes that tie share their mean.
  std::vector<double> centred_ranks() const;

  std::vector<double> keys;
  double tolerance = 0;
};

// Checks that there is one finite score for each node.
Ranking rank_scores(const std::vector<double>& scores, Index n_nodes, double tolerance,
                    const Job& job);
// `tolerance` is for their squares.
Ranking rank_deviations(std::vector<double> deviations, double tolerance);
// Also ties the variances of standardized data.
Ranking rank_by_variance(const Statistics& statistics, double tolerance);

// `graph` is for Score::cev. The keys of R^2 and CEV are R^2 - 1, which keeps the digits near 1.
Ranking rank_by(Score score, const Statistics& statistics, const Graph* graph, double tolerance,
                const Job& job);

}  // namespace varsort::internal
