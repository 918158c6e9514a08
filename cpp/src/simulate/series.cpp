#include "varsort/series.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "simulate/distributions.hpp"
#include "simulate/population.hpp"
#include "simulate/recursion.hpp"
#include "simulate/series.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Job;
using internal::product;
using internal::Purpose;
using internal::Random;
using internal::Recursion;

constexpr Index kMostDraws = 100, kBurnInBlock = 1024;

// With unit weights.
std::vector<LaggedEdge> draw_edges(Index d, const SeriesOptions& options, const Context& context) {
  internal::require_at_least("max_lag", options.max_lag, 1);
  internal::require_at_least("lagged_edges_per_node", options.lagged_edges_per_node, 0);
  RandomDagOptions instant = options.instant;
  instant.seed = options.seed;
  std::vector<LaggedEdge> edges;
  for (const Edge& edge : random_dag(d, instant, context).edges())
    edges.push_back({edge.source, edge.target});

  const double wanted = std::round(options.lagged_edges_per_node * product(d));
  const double n_free = product(d, d, options.max_lag) - (options.self_weights ? product(d) : 0);
  if (wanted > n_free) {
    fail("lagged_edges_per_node=", options.lagged_edges_per_node, " asks for ", wanted,
         " edges, but there is room for ", n_free);
  }
  internal::require_graph_fits(d, wanted);
  Random random(options.seed, Purpose::lagged_edges);
  std::set<std::tuple<Index, Node, Node>> taken;
  for (Index n_drawn = 1; product(taken.size()) < wanted; ++n_drawn) {
    const Index lag = 1 + random.below(options.max_lag);
    const auto source = static_cast<Node>(random.below(d));
    const auto target = static_cast<Node>(random.below(d));
    if (!options.self_weights || lag > 1 || source != target) taken.insert({lag, source, target});
    if (n_drawn % 65536 == 0) Job(context).poll(0);
  }
  for (const auto& [lag, source, target] : taken) edges.push_back({source, target, lag});
  for (Node node = 0; options.self_weights && node < d; ++node) edges.push_back({node, node, 1});
  return edges;
}

void draw_weights(std::vector<LaggedEdge>& edges, const SeriesOptions& options, Index draw) {
  Random random(options.seed, Purpose::weights, draw);
  ModelOptions fair;
  fair.weights = options.weights;
  for (LaggedEdge& edge : edges) {
    if (options.self_weights && edge.lag == 1 && edge.source == edge.target) {
      edge.weight = random.uniform(options.self_weights->low, options.self_weights->high);
      continue;
    }
    edge.weight = internal::draw_weight(random, fair);
    for (Index lag = 1; lag < edge.lag; ++lag) edge.weight /= options.decay;
  }
}

}  // namespace

std::vector<Edge> internal::unrolled_edges(Index n_nodes, const RandomDagOptions& options,
                                           const Context& context) {
  const Index n_steps = std::clamp<Index>(static_cast<Index>(std::sqrt(product(n_nodes))), 2, 5);
  const Index d = divide_up(n_nodes, n_steps);
  SeriesOptions series;
  series.seed = options.seed;
  series.instant.edges_per_node = std::min(options.edges_per_node, product(d - 1)) / 2;
  // The first step has no lagged causes, so the others make up for it.
  series.lagged_edges_per_node =
      (options.edges_per_node - series.instant.edges_per_node) * fraction(n_steps, n_steps - 1);
  if (std::round(series.lagged_edges_per_node * product(d)) > product(d, d)) {
    fail("edges_per_node=", options.edges_per_node, " is more than ", n_steps, " steps of ", d,
         " nodes can hold");
  }
  std::vector<Edge> edges =
      LaggedGraph(d, 1, draw_edges(d, series, context)).unroll(n_steps).edges();
  const auto is_beyond = [&](const Edge& edge) {
    return std::max(edge.source, edge.target) >= n_nodes;
  };
  edges.erase(std::remove_if(edges.begin(), edges.end(), is_beyond), edges.end());
  return edges;
}

SeriesModel random_series_model(Index n_nodes, const SeriesOptions& options,
                                const Context& context) {
  internal::check_range("weights", options.weights);
  if (options.self_weights) internal::check_range("self_weights", *options.self_weights);
  internal::require_at_least("decay", options.decay, 1);
  std::vector<LaggedEdge> edges = draw_edges(n_nodes, options, context);
  ModelOptions noise;
  noise.noise_std = options.noise_std;
  noise.seed = options.seed;
  SeriesModel model{LaggedGraph(), options.noise,
                    random_model(Graph(n_nodes), noise, context).noise_std};
  double least_radius = HUGE_VAL;
  for (Index draw = 0; draw < kMostDraws; ++draw) {
    draw_weights(edges, options, draw);
    model.graph = LaggedGraph(n_nodes, options.max_lag, edges, context);
    const Recursion::Memory memory = Recursion(model.graph, context).memory(context);
    if (memory.n_steps) return model;
    least_radius = std::min(least_radius, memory.radius);
  }
  fail("no model was stationary in ", kMostDraws,
       " draws of the weights: the least spectral radius was about ", least_radius,
       ", and must be below 1. Use smaller weights or fewer edges");
}

Matrix SeriesModel::sample(Index n_steps, const SeriesSampleOptions& sampling,
                           const Context& context) const {
  if (!graph.has_lags()) fail("a summary graph cannot be sampled, since it does not give its lags");
  internal::require_at_least("n_steps", n_steps, 1);
  if (sampling.burn_in) internal::require_at_least("burn_in", *sampling.burn_in, 0);
  const Job job(context);
  const Model noises = linear_model(Graph(graph.n_nodes()), noise, noise_std, context);
  const Recursion recursion(graph, job);
  const Recursion::Memory memory = recursion.memory(job);
  if (!memory.n_steps) {
    fail(
        "the model is not stationary, or too nearly so to forget its start: its spectral radius "
        "is about ",
        memory.radius, ", and must be below 1");
  }
  Matrix past = recursion.rest();
  const auto steps = [&](Index count, Index block) {
    const Seed seed = internal::stream_key(sampling.seed, Purpose::series, sampling.series, block);
    const Context quiet{context.n_threads, [&](double) { job.poll(0); }, context.name};
    Matrix values = noises.sample(count, {seed, {}}, quiet);
    recursion.advance(values, past, job);
    return values;
  };
  const Index burn_in = sampling.burn_in.value_or(*memory.n_steps);
  for (Index done = 0; done < burn_in; done += kBurnInBlock)
    steps(std::min(kBurnInBlock, burn_in - done), 1 + done / kBurnInBlock);
  Matrix values = steps(n_steps, 0);
  for (Node node = 0; node < graph.n_nodes(); ++node) {
    if (!internal::all_finite(values.col(node), n_steps)) internal::fail_overflow(node, job);
  }
  return values;
}

}  // namespace varsort
