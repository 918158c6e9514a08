// The node features of a linear model's population, and how far each follows the edges.
//
// Annealing turns a difference in the last bit into another graph. So this code only adds,
// multiplies, divides and takes roots, and its vectors run across sums, never along one: a seed
// then gives the same model on every instruction set.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "linalg/dense.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

// Nodes go by their place in the causal order. Each is its parents' weighted sum plus unit noise,
// divided by its deviation.
struct Design {
  struct Term {
    Node parent;
    float weight;
  };

  std::vector<std::vector<Term>> terms;
  // The share of each noise's variance that is not Gaussian.
  std::vector<float> shares;
};

constexpr Index kBalancedFeatures = 32;
using PerFeature = std::array<float, kBalancedFeatures>;

// Each is a mean over the edges, of the effect against the cause, and 0 is balanced.
struct Balance {
  // The difference in rank, where ranks run from -1 to 1, and in squared rank.
  PerFeature ranks, squares;
  // The sign of the difference, fading to 0 for one that sampling would blur.
  PerFeature signs;
  // How far weights and correlations along edges fall short of their floors.
  float weakness;
};

class BalanceMeter {
 public:
  BalanceMeter(Index n_nodes, Noise noise, Index n_samples, bool may_rewire);

  Balance measure(const Design& design);
  // As of the last measure.
  const float* ranks(Index node) const { return ranks_[node]; }
  // Those that this noise makes matter.
  std::vector<const char*> names() const;

 private:
  using Table = DenseOf<float>;

  float find_correlations(const Design& design);
  void find_precisions(const Design& design);
  void add_plain_features();
  void add_joint_features();
  void add_triangle_features();
  void add_shape_features(const Design& design);
  void rank_features();

  Index d_, width_;
  float skewness_, kurtosis_, error_;
  bool may_rewire_;
  std::vector<float> levels_, roots_, degrees_;
  // For each node, a set of nodes as bits.
  std::vector<std::uint64_t> related_, linked_, adjacent_;
  Table correlations_, precisions_, effects_, coskewness_;
  // A row for each feature, and then a row for each node.
  Table features_, values_, ranks_;
};

}  // namespace varsort::internal
