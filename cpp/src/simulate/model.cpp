#include "varsort/model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"
#include "simulate/balanced.hpp"
#include "simulate/distributions.hpp"
#include "simulate/mechanisms.hpp"
#include "simulate/sample.hpp"
#include "simulate/scalings.hpp"
#include "varsort/balanced.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Purpose;
using internal::Random;

bool differs(Range a, Range b) { return a.low != b.low || a.high != b.high; }

void refuse_ignored_options(const ModelOptions& options) {
  const ModelOptions defaults;
  const Mechanism mechanism = options.mechanism;
  const Scaling scaling = options.scaling;
  const bool is_additive = internal::has_additive_noise(mechanism);
  if (mechanism != Mechanism::linear && scaling != Scaling::raw &&
      !(is_additive && scaling == Scaling::iscm)) {
    fail(
        "this scaling does not apply to this mechanism: 'linear' takes every scaling, 'mlp', "
        "'mim', "
        "'gp' and 'gp-add' take 'raw' and 'iscm', and 'logistic' and 'poisson' take 'raw'");
  }
  const bool draws_own =
      scaling == Scaling::uumc || scaling == Scaling::dao || scaling == Scaling::balanced;
  const bool is_process = mechanism == Mechanism::gp || mechanism == Mechanism::gp_add;
  const bool has_weights = differs(options.weights, defaults.weights);
  if ((has_weights || options.signs) && (draws_own || is_process)) {
    fail(has_weights ? "weights" : "signs",
         " would be ignored: that option applies to the mechanisms 'linear', 'mlp', 'mim', "
         "'logistic' and 'poisson', under the scalings 'raw', 'harmonized', 'iscm' and 'squires'");
  }
  if (!is_additive && options.noise != defaults.noise) {
    fail(
        "noise would be ignored: it applies to the mechanisms 'linear', 'mlp', 'mim', 'gp' and "
        "'gp-add'");
  }
  if (differs(options.noise_std, defaults.noise_std) &&
      (!is_additive || draws_own || scaling == Scaling::squires)) {
    fail(
        "noise_std would be ignored: it applies to the mechanisms 'linear', 'mlp', 'mim', 'gp' and "
        "'gp-add', under the scalings 'raw', 'harmonized' and 'iscm'");
  }
}

}  // namespace

BalancedOptions balanced_options(const RandomDagOptions& graph, const ModelOptions& model,
                                 Index n_samples) {
  const ModelOptions defaults;
  if (model.mechanism != defaults.mechanism || differs(model.weights, defaults.weights) ||
      model.signs || differs(model.noise_std, defaults.noise_std) ||
      (model.scaling != defaults.scaling && model.scaling != Scaling::balanced)) {
    fail(
        "the kind 'balanced' chooses its own linear model, so it would ignore every option of the "
        "model but noise");
  }
  return {graph.edges_per_node, model.noise, n_samples, graph.seed};
}

double Model::imbalance() const {
  double most = 0;
  for (const Imbalance& one : imbalances) most = std::max(most, std::abs(one.value));
  return most;
}

Model random_model(const Graph& graph, const ModelOptions& options, const Context& context) {
  internal::require_dag(graph, "a model", context);
  internal::check_range("weights", options.weights);
  internal::check_range("noise_std", options.noise_std);
  refuse_ignored_options(options);
  std::vector<Edge> edges = graph.edges();
  Random weights(options.seed, Purpose::weights);
  for (Edge& edge : edges)
    edge.weight =
        internal::has_coefficients(options.mechanism) ? internal::draw_weight(weights, options) : 1;
  Model model{Graph(graph.n_nodes(), edges, context), options, {}, {}, {}, {}, {}};
  model.noise_std.resize(internal::has_additive_noise(options.mechanism) ? graph.n_nodes() : 0);
  Random levels(options.seed, Purpose::noise_std);
  for (double& level : model.noise_std)
    level = levels.uniform(options.noise_std.low, options.noise_std.high);
  if (options.scaling == Scaling::raw) return model;
  if (options.scaling == Scaling::balanced) {
    internal::balance_weights(model, context);
  } else if (options.mechanism == Mechanism::linear) {
    internal::apply_scaling(model, context);
  } else {
    internal::standardize_internally(model, context);
  }
  return model;
}

Model linear_model(const Graph& weights, Noise noise, std::vector<double> noise_std,
                   const Context& context) {
  internal::require_dag(weights, "a model", context);
  const Index d = weights.n_nodes();
  if (noise_std.size() == 1) noise_std.assign(d, double{noise_std[0]});
  if (static_cast<Index>(noise_std.size()) != d) {
    fail("noise_std must be one number or one for each of the ", d, " nodes, got ",
         noise_std.size());
  }
  for (Index node = 0; node < d; ++node) {
    if (!(noise_std[node] >= 0 && std::isfinite(noise_std[node]))) {
      fail("noise_std must be finite and not negative, got ", noise_std[node], " for node ",
           internal::Job(context).name(node));
    }
  }
  ModelOptions options;
  options.noise = noise;
  return {weights, options, std::move(noise_std), {}, {}, {}, {}};
}

void require_sample_fits(Index n_samples, Index n_nodes) {
  internal::require_at_least("n_samples", n_samples, 1);
  internal::require_memory(8 * internal::product(n_samples, n_nodes), "the sample");
}

Simulation simulate(Index n_nodes, Index n_samples, const RandomDagOptions& graph_options,
                    const ModelOptions& model_options, const Context& context) {
  require_sample_fits(n_samples, n_nodes);
  Model model =
      graph_options.kind == GraphKind::balanced
          ? balanced_model(n_nodes, balanced_options(graph_options, model_options, n_samples),
                           context)
          : random_model(random_dag(n_nodes, graph_options, context), model_options, context);
  SampleOptions sample_options;
  sample_options.seed = model_options.seed;
  Matrix data = model.sample(n_samples, sample_options, context);
  return {std::move(data), std::move(model.graph)};
}

}  // namespace varsort
