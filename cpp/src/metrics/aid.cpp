#include "metrics/aid.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include "graph/structure.hpp"
#include "metrics/adjustment_search.hpp"
#include "metrics/classes.hpp"
#include "metrics/differences.hpp"
#include "runtime/memory.hpp"
#include "varsort/metrics.hpp"

namespace varsort {
namespace internal {

OrderedGraph::OrderedGraph(const Graph& given) : graph(given), order(given.causal_order()) {
  if (!graph.is_dag()) {
    const std::vector<Node> component = strong_components(graph);
    order.resize(component.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](Node one, Node other) {
      return std::pair(component[one], one) < std::pair(component[other], other);
    });
  }
  place = positions_in(order);
}

namespace {

// In a larger graph the lanes of a vector reach different nodes, so its width is wasted.
constexpr Index kMostNodesForVectors = 20000;
// Each of them leads to a search for every outcome, so a few are enough for a task.
constexpr Index kOptimalTreatments = 32;

std::vector<Question> treatments_in_doubt(const OrderedGraph& truth, const Graph& estimate,
                                          Adjustment adjustment) {
  // In a DAG, a node's true parents are always a valid adjustment.
  const bool can_skip =
      adjustment == Adjustment::parents && truth.graph.is_dag() && estimate.is_dag();
  const auto same = [](const Link& one, const Link& other) { return one.node == other.node; };
  std::vector<Question> questions;
  questions.reserve(truth.order.size());
  for (const Node node : truth.order) {
    const Links one = truth.graph.parents(node), other = estimate.parents(node);
    if (!can_skip || !std::equal(one.begin(), one.end(), other.begin(), other.end(), same))
      questions.push_back({node, node});
  }
  return questions;
}

template <class Search>
Index optimal_mistakes(Search& search, const Question* treatments, Index count) {
  std::vector<Question> pairs;
  Index total = search.without_adjusting(treatments, count, pairs);
  // The pairs of one treatment reach the same nodes.
  std::sort(pairs.begin(), pairs.end(), [](const Question& one, const Question& other) {
    return one.treatment < other.treatment;
  });
  const auto n_pairs = static_cast<Index>(pairs.size());
  for (Index first = 0; first < n_pairs; first += Search::kWidth)
    total += search.by_optimal_sets(&pairs[first], std::min(Search::kWidth, n_pairs - first));
  return total;
}

template <class Search>
Index count_in_batches(const OrderedGraph& truth, const OrderedGraph& estimate,
                       const std::vector<Question>& treatments, Adjustment adjustment,
                       const Job& job) {
  const bool is_optimal = adjustment == Adjustment::optimal;
  const auto count = static_cast<Index>(treatments.size());
  const Index step = is_optimal ? kOptimalTreatments : Search::kWidth;
  const Index n_batches = divide_up(count, step);
  const Index size = truth.graph.n_nodes() + truth.graph.n_edges();
  std::atomic<Index> total{0};
  run_workers(job, n_batches, product(is_optimal ? 100 : 10, n_batches, size), [&](Tasks& tasks) {
    require_memory(product(truth.graph.n_nodes(), Search::kBytesPerNode), "the search");
    Search search(truth, estimate, tasks);
    for (Index batch = 0; tasks.next(batch);) {
      const Question* first = &treatments[batch * step];
      const Index n_taken = std::min(step, count - batch * step);
      switch (adjustment) {
        case Adjustment::parents:
          total += search.by_parents(first, n_taken);
          break;
        case Adjustment::ancestors:
          total += search.by_ancestors(first, n_taken);
          break;
        case Adjustment::optimal:
          total += optimal_mistakes(search, first, n_taken);
          break;
      }
    }
  });
  return total;
}

}  // namespace

Index count_mistakes(const Graph& truth, const Graph& estimate, Adjustment adjustment,
                     const Job& job) {
  const OrderedGraph first(truth), second(estimate);
  const std::vector<Question> treatments = treatments_in_doubt(first, estimate, adjustment);
  if (treatments.empty()) return 0;
  const bool has_many = treatments.size() > 64 || adjustment == Adjustment::optimal;
  return has_many && truth.n_nodes() <= kMostNodesForVectors
             ? count_in_batches<AdjustmentSearch<kLanes>>(first, second, treatments, adjustment,
                                                          job)
             : count_in_batches<AdjustmentSearch<1>>(first, second, treatments, adjustment, job);
}

}  // namespace internal

namespace {

using internal::Adjustment;

Index aid(const Graph& truth, const Graph& estimate, Adjustment adjustment,
          const AidOptions& options, const Context& context) {
  internal::require_same_nodes(truth, estimate);
  const auto read = [&](const Graph& graph, const char* subject) {
    const internal::Marked marked(graph);
    marked.require_acyclic(subject, context);
    return options.cpdag && graph.is_dag() ? cpdag(graph, context) : marked.graph();
  };
  if (!options.cpdag && truth.is_dag() && estimate.is_dag())
    return internal::count_mistakes(truth, estimate, adjustment, context);
  return internal::count_mistakes(read(truth, "in the directed edges of its truth, an AID"),
                                  read(estimate, "in the directed edges of its estimate, an AID"),
                                  adjustment, context);
}

}  // namespace

Index parent_aid(const Graph& truth, const Graph& estimate, const AidOptions& options,
                 const Context& context) {
  return aid(truth, estimate, Adjustment::parents, options, context);
}

Index ancestor_aid(const Graph& truth, const Graph& estimate, const AidOptions& options,
                   const Context& context) {
  return aid(truth, estimate, Adjustment::ancestors, options, context);
}

Index oset_aid(const Graph& truth, const Graph& estimate, const AidOptions& options,
               const Context& context) {
  return aid(truth, estimate, Adjustment::optimal, options, context);
}

Index sid(const Graph& truth, const Graph& estimate, const Context& context) {
  internal::require_same_nodes(truth, estimate);
  internal::require_dag(truth, "as its truth, SID", context);
  internal::require_dag(estimate, "as its estimate, SID", context);
  return internal::count_mistakes(truth, estimate, Adjustment::parents, context);
}

}  // namespace varsort
