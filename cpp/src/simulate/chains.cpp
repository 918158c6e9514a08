#include "varsort/chains.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <vector>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "simulate/distributions.hpp"
#include "simulate/population.hpp"
#include "sortability/agreement.hpp"

namespace varsort::chains {
namespace {

using internal::Job;
using internal::product;
using internal::require_at_least;

constexpr double kPi = 3.141592653589793;

// Logarithms, which cannot overflow. Entry j of the second concerns the edge into node j.
struct Chain {
  std::vector<double> log_variances, log_squared_correlations;
};

Graph chain_graph(Index n_nodes) {
  internal::require_graph_fits(n_nodes, product(n_nodes));
  std::vector<Edge> edges;
  for (Node node = 1; node < n_nodes; ++node) edges.push_back({node - 1, node});
  return Graph(n_nodes, edges);
}

void draw(const ChainOptions& options, Index repetition, Chain& chain) {
  internal::Random random(options.seed, internal::Purpose::chains, repetition);
  double previous = -HUGE_VAL;
  for (std::size_t node = 0; node < chain.log_variances.size(); ++node) {
    double weight = random.uniform(options.weights.low, options.weights.high);
    if (options.scaling == Scale::harmonized) weight /= std::hypot(1, weight);
    const double signal = previous + 2 * std::log(weight);
    const double noise = (options.noise_is_variance ? 1 : 2) *
                         std::log(random.uniform(options.noise.low, options.noise.high));
    const double excess = std::log1p(std::exp(-std::abs(signal - noise)));
    previous = std::max(signal, noise) + excess;
    chain.log_variances[node] = options.scaling == Scale::standardized ? 0 : previous;
    chain.log_squared_correlations[node] = std::min(0.0, signal - noise) - excess;
  }
}

// The mean of measure(repetition, chain) over simulated chains.
template <class Measure>
double average(Index n_nodes, const ChainOptions& options, const Job& job, const Measure& measure) {
  const Index n = options.n_repetitions;
  const Index n_tasks = std::min<Index>(n, 256);
  std::vector<double> totals(n_tasks);
  internal::run_workers(job, n_tasks, 100 * product(n, n_nodes), [&](internal::Tasks& tasks) {
    Chain chain{std::vector<double>(n_nodes), std::vector<double>(n_nodes)};
    for (Index task = 0; tasks.next(task);) {
      double total = 0;
      for (Index repetition = task; repetition < n; repetition += n_tasks) {
        draw(options, repetition, chain);
        total += measure(repetition, chain);
        tasks.checkpoint();
      }
      totals[task] = total;
    }
  });
  return std::accumulate(totals.begin(), totals.end(), 0.0) / product(n);
}

void check(Index n_nodes, const ChainOptions& options) {
  require_at_least("n_nodes", n_nodes, 2);
  require_at_least("n_repetitions", options.n_repetitions, 1);
  internal::check_range("weights", options.weights);
  internal::check_range(options.noise_is_variance ? "noise_variance" : "noise_std", options.noise);
}

// The share of increasing pairs, ties counting half.
double rising_share(const std::vector<double>& values, const Graph& chain, const Job& job) {
  if (chain.n_edges() == 0) return 0.5;
  return internal::agreement({values, internal::kDefaultTolerance}, chain, Measure::path_lengths,
                             job.nested());
}

// 1 if the rule prefers the first-to-last direction, 0 for the other, and one half for a tie.
// `graph` is a chain with a node for each value that the rule ranks.
double prefer_forward(const Chain& chain, Rule rule, const Graph& graph, const Job& job) {
  double forward = 0, backward = 0.5;
  if (rule == Rule::variance) {
    forward = rising_share(chain.log_variances, graph, job);
  } else {
    const Index n_edges = graph.n_nodes();
    std::vector<double> down(n_edges), up(n_edges);
    for (Index i = 0; i < n_edges; ++i) {
      const double rise = chain.log_variances[i + 1] - chain.log_variances[i];
      down[i] = chain.log_squared_correlations[i + 1] + rise;
      up[n_edges - 1 - i] = chain.log_squared_correlations[i + 1] - rise;
    }
    forward = rising_share(down, graph, job);
    backward = rising_share(up, graph, job);
  }
  return forward == backward ? 0.5 : forward > backward;
}

}  // namespace

double expected_log_weight(Range weights) {
  internal::check_range("weights", weights);
  const auto [low, high] = weights;
  if (low == high) return std::log(high);
  return std::log(high) - 1 + (low == 0 ? 0 : low * std::log1p((high - low) / low) / (high - low));
}

double rise_bound(Index path_length, Range weights) {
  require_at_least("path_length", path_length, 1);
  internal::check_range("weights", weights);
  if (weights.low >= 1) return 1;
  if (weights.high <= 1) return 0;
  const double high = weights.high, low = std::max(weights.low, 1e-12 * high),
               k = product(path_length);
  if (path_length == 1 || low >= 1) return std::min(1.0, (high - 1) / (high - low));

  // Gil-Pelaez's inversion of the characteristic function. With this step the midpoint rule is
  // exact for a sum that is bounded by `reach`, so the only error is the tail left out.
  const double reach = k * std::max(std::log(high), -std::log(low)), step = kPi / reach;
  double total = 0;
  for (Index term = 0;; ++term) {
    const double t = (product(term) + 0.5) * step;
    const std::complex<double> one =
        (std::polar(high, t * std::log(high)) - std::polar(low, t * std::log(low))) /
        (std::complex<double>(1, t) * (high - low));
    const std::complex<double> all = std::pow(one, k);
    total += all.imag() / (product(term) + 0.5);
    const double envelope = std::pow((high + low) / ((high - low) * t), k);
    if (envelope < 1e-7 || (k > 50 && std::abs(all) < 1e-12)) break;
  }
  return std::clamp(0.5 + total / kPi, 0.0, 1.0);
}

double varsortability_bound(Index n_nodes, Range weights, const Context& context) {
  require_at_least("n_nodes", n_nodes, 2);
  double total = 0, bound = 0.5;
  for (Index length = 1; length < n_nodes; ++length) {
    // Once the bound has settled at 0 or 1, it stays there.
    if (length < 100 || std::min(bound, 1 - bound) > 1e-9) bound = rise_bound(length, weights);
    total += product(n_nodes - length) * bound;
    if (length % 16 == 0) Job(context).poll(internal::fraction(length, n_nodes));
  }
  return total / (product(n_nodes, n_nodes - 1) / 2);
}

double expected_varsortability(Index n_nodes, const ChainOptions& options, const Context& context) {
  check(n_nodes, options);
  const Graph graph = chain_graph(n_nodes);
  return average(n_nodes, options, context, [&](Index, const Chain& chain) {
    return rising_share(chain.log_variances, graph, context);
  });
}

Profile profile(Index n_nodes, const ChainOptions& options, const Context& context) {
  check(n_nodes, options);
  internal::require_memory(16 * product(options.n_repetitions, n_nodes), "the profile");
  Profile result{Matrix(options.n_repetitions, n_nodes), Matrix(options.n_repetitions, n_nodes)};
  average(n_nodes, options, context, [&](Index repetition, const Chain& chain) {
    for (Node node = 0; node < n_nodes; ++node) {
      result.variance(repetition, node) = std::exp(chain.log_variances[node]);
      result.signal_to_noise(repetition, node) = std::exp(chain.log_squared_correlations[node]);
      if (std::isinf(result.variance(repetition, node))) internal::fail_overflow(node, context);
    }
    return 0.0;
  });
  return result;
}

int orient(const Moments& moments, Rule rule, Seed seed, const Context& context) {
  const internal::Statistics& statistics = moments.statistics();
  const Index d = statistics.n_nodes();
  if (d < 2) internal::fail("a chain needs at least 2 columns, got ", d);
  statistics.require_variation(context);
  Chain chain{internal::rank_by_variance(statistics, internal::kDefaultTolerance).keys,
              std::vector<double>(d)};
  for (double& value : chain.log_variances) value = 2 * std::log(value);
  for (Index j = 1; rule == Rule::coefficients && j < d; ++j) {
    chain.log_squared_correlations[j] =
        2 * std::log(std::abs(statistics.correlations(context)[j - 1][j]) + 1e-300);
  }
  const double preference =
      prefer_forward(chain, rule, chain_graph(rule == Rule::variance ? d : d - 1), context);
  return internal::Random(seed, internal::Purpose::ties).uniform() < preference ? 1 : -1;
}

double orientation_accuracy(Index n_nodes, Rule rule, const ChainOptions& options,
                            const Context& context) {
  check(n_nodes, options);
  const Graph graph = chain_graph(rule == Rule::variance ? n_nodes : n_nodes - 1);
  return average(n_nodes, options, context, [&](Index, const Chain& chain) {
    return prefer_forward(chain, rule, graph, context);
  });
}

}  // namespace varsort::chains
