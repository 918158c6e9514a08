// The search for a balanced model. The rules of balance_features.hpp on arithmetic hold here too.
#pragma once

#include <array>
#include <vector>

#include "runtime/job.hpp"
#include "runtime/random.hpp"
#include "simulate/balance_features.hpp"

namespace varsort::internal {

class Annealer {
 public:
  // Starts from this DAG with random weights. Edges may move, but always follow `order`.
  Annealer(const Graph& dag, const std::vector<Node>& order, Noise noise, Index n_samples,
           bool may_rewire, Random& random);

  // A higher `strictness`, from 1 up, puts the worst features and weak edges before all else.
  void run(double strictness, const Job& job);
  // `labels` has the node at each place of the order. The weights are yet to be standardized.
  void write(const std::vector<Node>& labels, Model& model);

 private:
  struct Saved {
    Node node;
    std::vector<Design::Term> terms;
    float share;
  };

  float draw_weight();
  float draw_share();
  bool propose();
  bool rewire(Node child, Index slot);
  void undo();
  void whiten();
  double imbalance_energy(const Balance& balance) const;
  double shape_energy();
  double energy(const Balance& balance);

  Index d_;
  double n_edges_, strictness_ = 1;
  Design design_;
  BalanceMeter meter_;
  Random& random_;
  bool may_rewire_, is_gaussian_;
  // A node appears once for each of its parents.
  std::vector<Node> children_, n_children_;
  // What the last proposal changed.
  std::vector<Saved> saved_;
  Index edge_ = 0;
  // The Cholesky factor of the rank differences' covariance, with its reciprocal diagonal apart.
  std::array<PerFeature, kBalancedFeatures> factor_{};
  PerFeature scales_{};
};

}  // namespace varsort::internal
