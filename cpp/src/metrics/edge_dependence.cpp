#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "moments/statistics.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "varsort/graph_fit.hpp"

namespace varsort {
namespace {

constexpr Index kMostRows = 2000, kPairs = 400, kBins = 6;

// For rows spread evenly over the data, which of the column's quantiles each lies between.
std::vector<std::uint8_t> binned(MatrixView data, Index column) {
  const Index count = std::min(data.rows(), kMostRows);
  std::vector<double> values(count);
  for (Index i = 0; i < count; ++i) values[i] = data(i * data.rows() / count, column);
  std::vector<double> sorted = values;
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::uint8_t> bins(count);
  for (Index i = 0; i < count; ++i) {
    const Index n_lower =
        std::lower_bound(sorted.begin(), sorted.end(), values[i]) - sorted.begin();
    bins[i] = static_cast<std::uint8_t>(kBins * n_lower / count);
  }
  return bins;
}

double mutual_information(const std::vector<std::uint8_t>& x, const std::vector<std::uint8_t>& y) {
  std::array<std::array<double, kBins>, kBins> joint{};
  std::array<double, kBins> rows{}, columns{};
  const double share = 1 / static_cast<double>(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    joint[x[i]][y[i]] += share;
    rows[x[i]] += share;
    columns[y[i]] += share;
  }
  double total = 0;
  for (Index i = 0; i < kBins; ++i) {
    for (Index j = 0; j < kBins; ++j) {
      if (joint[i][j] > 0) total += joint[i][j] * std::log(joint[i][j] / (rows[i] * columns[j]));
    }
  }
  return total;
}

template <class Dependence>
double share_of_wins(const Graph& graph, Seed seed, const Dependence& dependence) {
  const Index d = graph.n_nodes();
  internal::Random random(seed, internal::Purpose::permutations, -1);
  std::vector<double> of_pairs(kPairs);
  for (double& value : of_pairs) {
    const Index one = random.below(d);
    value = dependence(one, (one + 1 + random.below(d - 1)) % d);
  }
  std::vector<Edge> edges = graph.edges();
  random.shuffle(edges.data(), graph.n_edges());
  edges.resize(std::min(graph.n_edges(), kPairs));
  double wins = 0;
  for (const Edge& edge : edges) {
    const double own = dependence(edge.source, edge.target);
    for (const double other : of_pairs) wins += std::abs(own - other) < 1e-12 ? 0.5 : own > other;
  }
  return wins / internal::product(edges.size(), kPairs);
}

}  // namespace

double edge_dependence(const Moments& moments, const Graph& graph, Seed seed,
                       const Context& context) {
  const internal::Job job(context);
  const internal::Statistics& statistics = moments.statistics();
  statistics.require_nodes(graph.n_nodes());
  if (graph.n_edges() == 0) internal::fail("a graph without edges has no dependence along them");
  const internal::Dense& precisions = statistics.precisions("the dependence along edges", job);
  const double by_partial = share_of_wins(graph, seed, [&](Index one, Index other) {
    return std::abs(precisions[one][other]) /
           std::sqrt(precisions[one][one] * precisions[other][other]);
  });
  if (!statistics.data) return by_partial;
  const MatrixView data = statistics.data->values;
  std::vector<std::vector<std::uint8_t>> bins(graph.n_nodes());
  const double by_information = share_of_wins(graph, seed, [&](Index one, Index other) {
    job.poll(1);
    for (const Index node : {one, other}) {
      if (bins[node].empty()) bins[node] = binned(data, node);
    }
    return mutual_information(bins[one], bins[other]);
  });
  return std::max(by_partial, by_information);
}

}  // namespace varsort
