#include "varsort/rescale.hpp"

#include <algorithm>
#include <cmath>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/random.hpp"
#include "sortability/agreement.hpp"
#include "varsort/causal_order.hpp"

namespace varsort {
namespace {

using internal::Job;
using internal::Ranking;

// Rising, and far enough apart that no two tie.
std::vector<double> distinct_deviations(std::vector<double> deviations) {
  std::sort(deviations.begin(), deviations.end());
  const auto is_tie = [](double low, double high) { return high < low * (1 + 1e-8); };
  const bool has_tie =
      std::adjacent_find(deviations.begin(), deviations.end(), is_tie) != deviations.end();
  if (!has_tie && deviations.back() >= 2 * deviations.front()) return deviations;
  const double low = std::log(deviations.front()), high = std::log(deviations.back());
  const double width = std::max(high - low, std::log(4.0));
  const auto d = static_cast<Index>(deviations.size());
  for (Index i = 0; i < d; ++i)
    deviations[i] = std::exp((low + high) / 2 + width * (internal::fraction(i, d - 1) - 0.5));
  return deviations;
}

// Blends lead from a reversed causal order (-1) through a random one (0) to a causal order (1).
// Sortability changes by one swap at a time on the way, so bisection finds where it passes a value.
std::vector<Node> order_near(double wanted, const Graph& graph, const RescaleOptions& options,
                             const Job& job) {
  const Index d = graph.n_nodes();
  const std::vector<Node> places = internal::positions_in(random_causal_order(graph, options.seed));
  internal::Random random(options.seed, internal::Purpose::units);
  std::vector<double> noise(d);
  for (double& value : noise) value = random.uniform(0, static_cast<double>(d));
  const auto blend = [&](double share) {
    Ranking ranking{std::vector<double>(d), 0};
    for (Index node = 0; node < d; ++node)
      ranking.keys[node] = share * places[node] + (1 - std::abs(share)) * noise[node];
    return ranking;
  };
  const auto miss = [&](double share) {
    return internal::agreement(blend(share), graph, options.measure, job.stage(0, 0)) - wanted;
  };
  double low = -1, high = 1, low_miss = -wanted, high_miss = 1 - wanted;
  const int n_steps = 12 + 2 * static_cast<int>(std::log2(std::min<Index>(d, 1000)));
  for (int step = 0; step < n_steps && low_miss < 0 && high_miss > 0; ++step) {
    const double middle = (low + high) / 2, missed = miss(middle);
    (missed < 0 ? low : high) = middle;
    (missed < 0 ? low_miss : high_miss) = missed;
  }
  return blend(-low_miss < high_miss ? low : high).order(options.seed);
}

}  // namespace

std::vector<double> rescaling_factors(const Moments& moments, const Graph& graph,
                                      double varsortability, const RescaleOptions& options,
                                      const Context& context) {
  const Job job(context);
  if (!(varsortability >= 0 && varsortability <= 1))
    internal::fail("varsortability must be from 0 to 1, got ", varsortability);
  moments.statistics().require_nodes(graph.n_nodes());
  moments.statistics().require_variation(job);
  internal::require_items(graph, options.measure, job);
  const std::vector<double>& given = moments.standard_deviations();
  const std::vector<double> rising = distinct_deviations(given);
  const std::vector<Node> order = order_near(varsortability, graph, options, job);
  std::vector<double> factors(given.size());
  for (std::size_t place = 0; place < order.size(); ++place)
    factors[order[place]] = rising[place] / given[order[place]];
  return factors;
}

}  // namespace varsort
