// The exact moments of a linear model, built up node by node in causal order.
#pragma once

#include <cmath>
#include <vector>

#include "runtime/job.hpp"
#include "varsort/graph.hpp"

namespace varsort::internal {

[[noreturn]] void fail_overflow(Node node, const Job& job);

// Variances in O(d + edges) memory. In each method, `weights` has one entry for each parent.
class Variances {
 public:
  explicit Variances(const Graph& dag);

  // The variance of the weighted sum of a node's parents, which must all have been added.
  double of_parents(Node node, const std::vector<double>& weights);
  void add(Node node, const std::vector<double>& weights, double noise_variance, double variance);

 private:
  const Graph& dag_;
  std::vector<Node> position_, frontier_;
  // The rest go by position.
  std::vector<Index> offsets_{0};
  std::vector<Link> links_;
  std::vector<double> noise_variances_, variances_, loads_;
  std::vector<bool> in_frontier_;
};

// Fills row and column `node` of a covariance matrix that starts as zeros.
void add_to_covariance(Matrix& covariance, const Graph& dag, Node node,
                       const std::vector<double>& weights, double noise_variance);

std::vector<double> parent_weights(const Graph& graph, Node node);
Matrix zero_matrix(Index d);

inline bool all_finite(const double* values, Index count) {
  Index n_finite = 0;
  for (Index i = 0; i < count; ++i) n_finite += std::abs(values[i]) < HUGE_VAL;
  return n_finite == count;
}

}  // namespace varsort::internal
