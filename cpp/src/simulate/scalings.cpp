#include "simulate/scalings.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "linalg/linalg.hpp"
#include "runtime/errors.hpp"
#include "simulate/distributions.hpp"
#include "simulate/population.hpp"

namespace varsort::internal {
namespace {

struct Equation {
  std::vector<double> weights;
  double noise_variance;

  void scale_weights(double factor) {
    for (double& weight : weights) weight *= factor;
  }
  double squared_norm() const {
    return std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  }

  // Replaces the weights by a point that is uniform on the sphere of this radius.
  void draw_direction(Random& random, double radius) {
    for (double& weight : weights) weight = draw_normal(random);
    scale_weights(radius / std::sqrt(squared_norm()));
  }
};

// iscm, squires and uumc, which give every node the variance 1.
void scale_to_unit_variance(Scaling scaling, Node node, Equation& equation, Variances& known,
                            Random& random) {
  if (equation.weights.empty()) {
    equation.noise_variance = 1;
  } else {
    if (scaling == Scaling::uumc) {
      const double log_radius =
          std::log(random.uniform()) / static_cast<double>(equation.weights.size());
      equation.draw_direction(random, std::exp(log_radius));
      equation.noise_variance = -std::expm1(2 * log_radius);
    }
    const double explained = known.of_parents(node, equation.weights);
    if (scaling == Scaling::squires) equation.noise_variance = explained;
    const double total = explained + equation.noise_variance;
    equation.scale_weights(1 / std::sqrt(total));
    equation.noise_variance /= total;
  }
  known.add(node, equation.weights, equation.noise_variance, 1);
}

// The DAG-adapted onion method. `n_later` counts this node and those after it.
void draw_onion_layer(const Graph& dag, Node node, Index n_later, Equation& equation,
                      Matrix& correlations, Random& random, const Job& job) {
  const Links parents = dag.parents(node);
  const Index k = parents.size();
  equation.noise_variance = 1;
  if (k > 0) {
    const double explained =
        draw_beta(random, static_cast<double>(k) / 2, static_cast<double>(n_later + 1) / 2);
    equation.noise_variance = 1 - explained;
    equation.draw_direction(random, std::sqrt(explained));
    auto factor = Dense::zeros(k, k);
    for (Index i = 0; i < k; ++i) {
      for (Index j = 0; j < k; ++j) factor[i][j] = correlations(parents[j].node, parents[i].node);
    }
    cholesky(factor, factor, nullptr, job);
    std::vector<double>& weights = equation.weights;
    for (Index i = k - 1; i >= 0; --i) {
      for (Index j = i + 1; j < k; ++j) weights[i] -= factor[i][j] * weights[j];
      weights[i] /= factor[i][i];
    }
  }
  add_to_covariance(correlations, dag, node, equation.weights, equation.noise_variance);
}

}  // namespace

void apply_scaling(Model& model, const Job& job) {
  const Scaling scaling = model.options.scaling;
  const Graph& dag = model.graph;
  const Index d = dag.n_nodes();
  Variances known(dag);
  Matrix correlations = zero_matrix(scaling == Scaling::dao ? d : 0);
  std::vector<Edge> edges;
  edges.reserve(dag.n_edges());
  // The causal order starts with all the roots, as dao needs.
  for (Index position = 0; position < d; ++position) {
    const Node node = dag.causal_order()[position];
    const Job stage = job.stage(fraction(position, d), fraction(position, d));
    Random random(model.options.seed, Purpose::scaling, node);
    Equation equation{parent_weights(dag, node), model.noise_std[node] * model.noise_std[node]};
    if (!std::isfinite(equation.squared_norm() + equation.noise_variance)) fail_overflow(node, job);
    if (scaling == Scaling::harmonized) {
      equation.scale_weights(1 / std::sqrt(1 + equation.squared_norm()));
    } else if (scaling == Scaling::dao) {
      draw_onion_layer(dag, node, d - position, equation, correlations, random, stage);
    } else {
      scale_to_unit_variance(scaling, node, equation, known, random);
    }
    if (!std::isfinite(equation.squared_norm())) fail_overflow(node, job);
    model.noise_std[node] = std::sqrt(equation.noise_variance);
    const Links parents = dag.parents(node);
    for (Index i = 0; i < parents.size(); ++i)
      edges.push_back({parents[i].node, node, equation.weights[i]});
    if (position % 16 == 0) stage.poll(0);
  }
  model.graph = Graph(d, edges);
}

}  // namespace varsort::internal
