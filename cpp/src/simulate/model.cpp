#include "varsort/model.hpp"

#include <utility>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Purpose;
using internal::Random;

void check_range(const char* argument, Range range) {
  if (!(range.low >= 0 && range.low <= range.high && range.high > 0 && std::isfinite(range.high))) {
    fail(argument, " must be positive, or a range with 0 <= low <= high, got (", range.low, ", ",
         range.high, ")");
  }
}

}  // namespace

Model random_model(const Graph& graph, const ModelOptions& options, const Context& context) {
  internal::require_dag(graph, "a model", context);
  check_range("weights", options.weights);
  check_range("noise_std", options.noise_std);
  std::vector<Edge> edges = graph.edges();
  Random weights(options.seed, Purpose::weights);
  for (Edge& edge : edges) {
    edge.weight = weights.uniform(options.weights.low, options.weights.high);
    if (weights.coin()) edge.weight = -edge.weight;
  }
  std::vector<double> noise_std(graph.n_nodes());
  Random levels(options.seed, Purpose::noise_std);
  for (double& level : noise_std)
    level = levels.uniform(options.noise_std.low, options.noise_std.high);
  return {Graph(graph.n_nodes(), edges), options.noise, std::move(noise_std)};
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
  return {weights, noise, std::move(noise_std)};
}

void require_sample_fits(Index n_samples, Index n_nodes) {
  internal::require_at_least("n_samples", n_samples, 1);
  internal::require_memory(8 * internal::product(n_samples, n_nodes), "the sample");
}

Simulation simulate(Index n_nodes, Index n_samples, const RandomDagOptions& graph_options,
                    const ModelOptions& model_options, const Context& context) {
  require_sample_fits(n_samples, n_nodes);
  Model model = random_model(random_dag(n_nodes, graph_options, context), model_options, context);
  SampleOptions sample_options;
  sample_options.seed = model_options.seed;
  Matrix data = model.sample(n_samples, sample_options, context);
  return {std::move(data), std::move(model.graph)};
}

}  // namespace varsort
