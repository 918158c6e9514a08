#pragma once

#include <vector>

#include "linalg/dense.hpp"
#include "varsort/model.hpp"

namespace varsort::internal {

inline bool has_additive_noise(Mechanism mechanism) {
  return mechanism != Mechanism::logistic && mechanism != Mechanism::poisson;
}

// Whether the mechanism depends on its parents through one weighted sum.
inline bool has_coefficients(Mechanism mechanism) {
  return mechanism == Mechanism::linear || !has_additive_noise(mechanism);
}

// The equations of a model that is not linear. One serves one thread.
class Equations {
 public:
  static constexpr Index kMostRows = 256;

  explicit Equations(const Model& model) : model_(model) {}

  // Returns f_j of the parents' values in `count` rows of `data`: the part added to the noise, or
  // the mean of a logistic or Poisson node.
  const double* evaluate(Node node, const Matrix& data, Index row, Index count);

 private:
  void combine(const double* weights, double scale, double* out) const;
  void draw_weights(Node node, Index count);
  void add_mlp(Node node);
  void add_mim(Node node);
  void add_process(Node node, Index first_parent, Index n_parents);

  const Model& model_;
  Index n_parents_ = 0, width_ = 0;
  Dense inputs_;  // a row for each parent
  std::vector<double> parameters_;
  alignas(64) double result_[kMostRows] = {}, scratch_[kMostRows] = {};
};

}  // namespace varsort::internal
