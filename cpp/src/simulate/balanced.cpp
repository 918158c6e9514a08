#include "simulate/balanced.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "simulate/annealer.hpp"
#include "simulate/scalings.hpp"
#include "varsort/balanced.hpp"
#include "varsort/causal_order.hpp"

namespace varsort {
namespace {

using internal::fail;
using internal::Job;
using internal::product;
using internal::Purpose;
using internal::Random;

constexpr Index kLeastNodes = 6, kMostNodes = 1000;
constexpr double kMostEdgesPerNode = 5, kMostShareOfPairs = 0.6, kLeastWeight = 0.2;

void require_few_nodes(Index n_nodes) {
  if (n_nodes > kMostNodes)
    fail("balancing takes at most ", kMostNodes,
         " nodes, since its time grows with their cube; got ", n_nodes);
}

void standardize_weights(Model& model, const Job& job) {
  model.options.scaling = Scaling::iscm;
  internal::apply_scaling(model, job.stage(1, 1));
  model.options.scaling = Scaling::balanced;
}

double weakest_weight(const Graph& graph) {
  double least = HUGE_VAL;
  for (const Edge& edge : graph.edges()) least = std::min(least, std::abs(edge.weight));
  return least;
}

}  // namespace

void internal::balance_weights(Model& model, const Job& job) {
  require_few_nodes(model.graph.n_nodes());
  const Graph dag = model.graph;
  Random random(model.options.seed, Purpose::balancing);
  Annealer annealer(dag, dag.causal_order(), model.options.noise, BalancedOptions().n_samples,
                    false, random);
  annealer.run(1, job);
  annealer.write(dag.causal_order(), model);
  standardize_weights(model, job);
}

void require_balanceable(Index n_nodes, const BalancedOptions& options) {
  require_few_nodes(n_nodes);
  internal::require_at_least("edges_per_node", options.edges_per_node, 0);
  internal::require_at_least("n_samples", options.n_samples, 1);
  if (n_nodes < kLeastNodes)
    fail("a graph of ", n_nodes, " nodes cannot be balanced; it takes at least ", kLeastNodes);
  const double most = std::min(kMostEdgesPerNode, kMostShareOfPairs * product(n_nodes - 1) / 2);
  const double n_edges = std::round(options.edges_per_node * product(n_nodes));
  if (n_edges < 3 || options.edges_per_node > most + 1e-9) {
    fail("edges_per_node=", options.edges_per_node, " cannot be balanced on ", n_nodes,
         " nodes; it takes at least 3 edges, and at most ", most, " for each node");
  }
}

Model balanced_model(Index n_nodes, const BalancedOptions& options, const Context& context) {
  require_balanceable(n_nodes, options);
  const Graph start =
      random_dag(n_nodes, {options.edges_per_node, GraphKind::er, options.seed}, context);
  // Few edges make each count for much, and a crowded graph leaves them little room to move.
  const double n_edges = product(start.n_edges());
  const double most_imbalance =
      std::max({0.2, 1.3 / std::sqrt(n_edges), 1.6 * n_edges / product(n_nodes, n_nodes - 1)});
  Random random(options.seed, Purpose::balancing);
  Model model;
  model.options.noise = options.noise;
  model.options.seed = options.seed;
  const Index n_attempts = n_nodes <= 100 ? 12 : 3;
  for (Index attempt = 0; attempt < n_attempts; ++attempt) {
    const std::vector<Node> order = random_causal_order(start, options.seed + attempt);
    internal::Annealer annealer(start, order, options.noise, options.n_samples, true, random);
    annealer.run(product(1 + 2 * attempt), Job(context).stage(attempt > 0 ? 1 : 0, 1));
    annealer.write(random.permutation(n_nodes), model);
    standardize_weights(model, context);
    if (model.imbalance() <= most_imbalance && weakest_weight(model.graph) >= kLeastWeight)
      return model;
  }
  fail(n_nodes, " nodes with edges_per_node=", options.edges_per_node, " could not be balanced in ",
       n_attempts, " attempts: the last left an imbalance of ", model.imbalance(),
       " and a weight of ", weakest_weight(model.graph), "; use more nodes or fewer edges");
}

}  // namespace varsort
