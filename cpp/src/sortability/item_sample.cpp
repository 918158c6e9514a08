// Causes are drawn in proportion to a guess at their items, and then items from each cause.
#include "varsort/item_sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/structure.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "sortability/agreement.hpp"
#include "sortability/items.hpp"

namespace varsort {
namespace {

using internal::product;

// The walks take about this many steps in all, unless that leaves too few causes.
constexpr double kMostSteps = 2e8;
constexpr Index kLeastCauses = 200;

bool leaves_its_component(const Graph& graph, const std::vector<Node>& components, Node node) {
  const Links children = graph.children(node);
  return std::any_of(children.begin(), children.end(),
                     [&](const Link& child) { return components[child.node] != components[node]; });
}

// For each cause, roughly its number of items. It is 0 only if there are none.
std::vector<double> guess_items(const Graph& graph, Measure measure) {
  const Index d = graph.n_nodes();
  std::vector<double> sizes(d);
  if (measure == Measure::edges) {
    for (Node node = 0; node < d; ++node) sizes[node] = product(graph.children(node).size());
  } else if (graph.is_dag()) {
    // Paths number as many as items in a sparse graph, and far more in a dense one.
    const double most = product(d, measure == Measure::path_lengths ? 8 : 1);
    std::for_each(graph.causal_order().rbegin(), graph.causal_order().rend(), [&](Node node) {
      for (const Link& child : graph.children(node)) sizes[node] += 1 + sizes[child.node];
      sizes[node] = std::min(sizes[node], most);
    });
  } else {
    const std::vector<Node> components = internal::strong_components(graph);
    for (Node node = 0; node < d; ++node) {
      const double share = leaves_its_component(graph, components, node) ? 1 : 0.5;
      sizes[node] = graph.children(node).size() > 0 ? share * product(d) : 0;
    }
  }
  return sizes;
}

struct Cause {
  Node node;
  double chance;
  Index n_wanted;
};

// Systematic sampling, along the nodes in a random order.
std::vector<Cause> draw_causes(const Graph& graph, const std::vector<double>& sizes, Index count,
                               Seed seed) {
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  const double mean_walk = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0) /
                           total * (1 + internal::fraction(graph.n_edges(), graph.n_nodes()));
  const Index n_points =
      std::min(count, std::max(kLeastCauses, static_cast<Index>(kMostSteps / mean_walk)));
  internal::Random random(seed, internal::Purpose::items, -1);
  std::vector<Cause> causes;
  double position = random.uniform();
  for (const Node node : random.permutation(graph.n_nodes())) {
    const double expected = sizes[node] * product(n_points) / total;
    position += expected;
    const auto n_hits = static_cast<Index>(position);
    position -= product(n_hits);
    if (n_hits > 0) causes.push_back({node, std::min(expected, 1.0), n_hits * (count / n_points)});
  }
  return causes;
}

}  // namespace

ItemSample sample_items(const Graph& graph, Measure measure, Index count, Seed seed,
                        const Context& context) {
  internal::require_at_least("count", count, 1);
  if (measure == Measure::all_paths) internal::fail("the items of all_paths cannot be sampled");
  internal::require_items(graph, measure, context);
  const std::vector<Cause> causes = draw_causes(graph, guess_items(graph, measure), count, seed);
  std::vector<Node> nodes(causes.size());
  std::transform(causes.begin(), causes.end(), nodes.begin(),
                 [](const Cause& cause) { return cause.node; });

  std::vector<std::vector<ItemSample::Item>> found(causes.size());
  internal::for_items_from(
      nodes, graph, measure, context, [&](Index i, const internal::Items& items) {
        internal::Random random(seed, internal::Purpose::items, items.cause);
        const Index n_kept = std::min(causes[i].n_wanted, items.size);
        const double weight = internal::fraction(items.size, n_kept) / causes[i].chance;
        const double offset = random.uniform();
        for (Index k = 0; k < n_kept; ++k) {
          const auto place =
              static_cast<Index>((product(k) + offset) * internal::fraction(items.size, n_kept));
          found[i].push_back(
              {items.cause, items.effects[std::min(place, items.size - 1)], weight, 0});
        }
      });

  ItemSample sample;
  std::vector<Node> places(graph.n_nodes(), -1);
  const auto place_of = [&](Node node) {
    if (places[node] < 0) {
      places[node] = static_cast<Node>(sample.nodes.size());
      sample.nodes.push_back(node);
    }
    return places[node];
  };
  Index cluster = 0;
  for (std::size_t i = 0; i < causes.size(); ++i, ++cluster) {
    for (const ItemSample::Item& item : found[i]) {
      // The items of a cause that was sure to be drawn err each by itself.
      cluster += causes[i].chance == 1;
      sample.items.push_back({place_of(item.cause), place_of(item.effect), item.weight, cluster});
    }
  }
  if (sample.items.empty())
    internal::fail(
        "sortability by ancestors is undefined here: the sampled edges all lie on cycles");
  return sample;
}

bool has_ancestors(const Graph& graph) {
  const std::vector<Node> components = internal::strong_components(graph);
  for (Node node = 0; node < graph.n_nodes(); ++node) {
    if (leaves_its_component(graph, components, node)) return true;
  }
  return false;
}

}  // namespace varsort
