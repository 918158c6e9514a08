#include "simulate/population.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "varsort/model.hpp"

namespace varsort {
namespace internal {

void fail_overflow(Node node, const Job& job) {
  fail("the values of node ", job.name(node),
       " overflow: use smaller weights, a shallower or sparser graph, or a scaling");
}

Variances::Variances(const Graph& dag)
    : dag_(dag),
      position_(positions_in(dag.causal_order())),
      loads_(dag.n_nodes()),
      in_frontier_(dag.n_nodes()) {}

// Each ancestor in turn, latest first, is replaced by its own noise and parents. The noises are
// independent, so the variance is a sum of squares, and cannot cancel.
double Variances::of_parents(Node node, const std::vector<double>& weights) {
  const auto add_load = [&](Node position, double load) {
    loads_[position] += load;
    if (in_frontier_[position]) return;
    in_frontier_[position] = true;
    frontier_.push_back(position);
    std::push_heap(frontier_.begin(), frontier_.end());
  };
  const Links parents = dag_.parents(node);
  for (Index i = 0; i < parents.size(); ++i) add_load(position_[parents[i].node], weights[i]);
  double total = 0;
  while (!frontier_.empty()) {
    std::pop_heap(frontier_.begin(), frontier_.end());
    const Node latest = frontier_.back();
    frontier_.pop_back();
    in_frontier_[latest] = false;
    const double load = std::exchange(loads_[latest], 0.0);
    // A last node's variance is known, which keeps chains linear in their length.
    if (frontier_.empty()) return total + load * load * variances_[latest];
    total += load * load * noise_variances_[latest];
    for (Index i = offsets_[latest]; i < offsets_[latest + 1]; ++i)
      add_load(links_[i].node, load * links_[i].weight);
  }
  return total;
}

void Variances::add(Node node, const std::vector<double>& weights, double noise_variance,
                    double variance) {
  const Links parents = dag_.parents(node);
  for (Index i = 0; i < parents.size(); ++i)
    links_.push_back({position_[parents[i].node], false, weights[i]});
  offsets_.push_back(static_cast<Index>(links_.size()));
  noise_variances_.push_back(noise_variance);
  variances_.push_back(variance);
}

void add_to_covariance(Matrix& covariance, const Graph& dag, Node node,
                       const std::vector<double>& weights, double noise_variance) {
  const Index d = covariance.rows();
  const Links parents = dag.parents(node);
  double* column = covariance.col(node);
  for (Index p = 0; p < parents.size(); ++p) {
    const double* cause = covariance.col(parents[p].node);
    const double weight = weights[p];
    for (Index i = 0; i < d; ++i) column[i] += weight * cause[i];
  }
  double explained = 0;
  for (Index p = 0; p < parents.size(); ++p) explained += weights[p] * column[parents[p].node];
  column[node] = std::max(explained, 0.0) + noise_variance;
  for (Index i = 0; i < d; ++i) {
    if (column[i] != 0) covariance(node, i) = column[i];
  }
}

std::vector<double> parent_weights(const Graph& graph, Node node) {
  std::vector<double> weights;
  weights.reserve(graph.parents(node).size());
  for (const Link& parent : graph.parents(node)) weights.push_back(parent.weight);
  return weights;
}

Matrix zero_matrix(Index d) {
  Matrix matrix(d, d);
  std::fill_n(matrix.data(), d * d, 0.0);
  return matrix;
}

namespace {

// Calls add(node, weights, noise variance), which returns the node's variance, in causal order.
template <class Add>
void for_each_equation(const Model& model, const Job& job, const Add& add) {
  Index n_done = 0;
  for (const Node node : model.graph.causal_order()) {
    const double noise_variance = model.noise_std[node] * model.noise_std[node];
    if (!std::isfinite(add(node, parent_weights(model.graph, node), noise_variance)))
      fail_overflow(node, job);
    if (++n_done % 16 == 0) job.poll(fraction(n_done, model.graph.n_nodes()));
  }
}

void require_linear(const Model& model) {
  if (model.options.mechanism != Mechanism::linear) {
    fail("only a linear model has exact variances and covariances; estimate them from a sample");
  }
}

}  // namespace
}  // namespace internal

std::vector<double> Model::variances(const Context& context) const {
  internal::require_linear(*this);
  internal::Variances known(graph);
  std::vector<double> result(graph.n_nodes());
  internal::for_each_equation(*this, context,
                              [&](Node node, const std::vector<double>& weights, double noise) {
                                result[node] = known.of_parents(node, weights) + noise;
                                known.add(node, weights, noise, result[node]);
                                return result[node];
                              });
  return result;
}

Matrix Model::covariance(const Context& context) const {
  internal::require_linear(*this);
  Matrix result = internal::zero_matrix(graph.n_nodes());
  internal::for_each_equation(*this, context,
                              [&](Node node, const std::vector<double>& weights, double noise) {
                                internal::add_to_covariance(result, graph, node, weights, noise);
                                return result(node, node);
                              });
  return result;
}

}  // namespace varsort
