// Sparse graphs have few paths, so they are walked one cause at a time. Dense graphs and long
// chains are swept in causal order, with one cause in each lane of a vector.
#include "sortability/items.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "graph/structure.hpp"
#include "linalg/dense.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

using Visit = std::function<void(Index, const Items&)>;

// Causes in a sweep. It is the same on every instruction set.
constexpr Index kBatch = 8;

// Walks outwards from a cause, one path length at a time.
class Walker {
 public:
  Walker(const Graph& graph, Measure measure, const std::vector<Node>& components)
      : graph_(graph), measure_(measure), components_(components), seen_(graph.n_nodes()) {}

  void visit_from(Node cause, Index part, const Visit& visit) {
    Index size = 0;
    const auto extend = [&](Node node) {
      const Links children = graph_.children(node);
      if (size + children.size() > static_cast<Index>(reached_.size())) {
        reached_.resize(2 * (size + children.size()));
      }
      for (const Link& child : children) {
        reached_[size] = child.node;
        size += seen_[child.node] != stamp_ || measure_ == Measure::all_paths;
        seen_[child.node] = stamp_;
      }
    };
    ++stamp_;
    extend(cause);
    for (Index begin = 0, end = size; begin < end && measure_ != Measure::edges; end = size) {
      // A new stamp lets a node count again at the next length.
      stamp_ += measure_ == Measure::path_lengths;
      // On a graph larger than the cache, this lets a whole level's misses overlap.
      for (Index i = begin; i < end; ++i) __builtin_prefetch(graph_.children(reached_[i]).first);
      for (; begin < end; ++begin) extend(reached_[begin]);
    }
    if (!components_.empty()) {
      const auto reaches_back = [&](Node node) { return components_[node] == components_[cause]; };
      size = std::remove_if(reached_.begin(), reached_.begin() + size, reaches_back) -
             reached_.begin();
    }
    if (size > 0) visit(part, {cause, reached_.data(), nullptr, size});
  }

 private:
  const Graph& graph_;
  Measure measure_;
  const std::vector<Node>& components_;
  std::vector<std::int64_t> seen_;
  std::vector<Node> reached_;
  std::int64_t stamp_ = 0;
};

// A DAG relabelled so that each node's number is its place in the causal order.
struct SortedDag {
  explicit SortedDag(const Graph& original)
      : order(original.causal_order()), graph(original.relabelled(positions_in(order))) {}

  // The parents of `node` that are not before `first`.
  Links parents_from(Index node, Index first) const {
    Links parents = graph.parents(node);
    if (parents.size() > 0 && parents[0].node < first) {
      parents.first = std::partition_point(parents.begin(), parents.end(),
                                           [&](const Link& link) { return link.node < first; });
    }
    return parents;
  }

  const std::vector<Node>& order;
  Graph graph;
};

// For each node, the bit sets of the lengths of the paths to it from a batch of causes.
class LengthSets {
 public:
  explicit LengthSets(const SortedDag& dag) : dag_(dag), windows_(dag.order.size()) {}

  // Writes each cause's count of items for `node`. Returns false if there are none.
  bool count(Index first, Index node, double* counts) {
    if (node == first) n_used_ = 0;
    const Links parents = dag_.parents_from(node, first);
    const bool is_cause = node - first < kBatch;
    Window span{is_cause ? 0 : INT32_MAX, is_cause ? 1 : 0, 0};
    for (const Link& parent : parents) {
      span.begin = std::min(span.begin, windows_[parent.node].begin);
      span.end = std::max(span.end, windows_[parent.node].end);
    }
    windows_[node] = span;
    if (span.begin >= span.end) return false;

    const Index n_words = (span.end - span.begin + 1) * kBatch;
    std::uint64_t* words = take(n_words);
    for (const Link& parent : parents) {
      const Window& window = windows_[parent.node];
      for (Index word = window.begin; word < window.end; ++word) {
        std::uint64_t* to = words + (word - span.begin) * kBatch;
        const std::uint64_t* from = &arena_[window.offset + (word - window.begin) * kBatch];
        for (Index i = 0; i < kBatch; i += kLanes) store(to + i, load(to + i) | load(from + i));
      }
    }
    count_bits(words, n_words - kBatch, counts);
    if (is_cause) words[node - first] |= 1;

    // The sets are stored one step longer, as the node's children need them.
    for (Index i = n_words - kLanes; i >= 0; i -= kLanes) {
      const Words carry = i >= kBatch ? load(words + i - kBatch) >> 63 : Words{};
      store(words + i, (load(words + i) << 1) | carry);
    }
    span.offset = n_used_;
    span.end += !is_empty(words + n_words - kBatch);
    if (is_empty(words)) {
      ++span.begin;
      span.offset += kBatch;
    }
    n_used_ = span.offset + (span.end - span.begin) * kBatch;
    windows_[node] = span;
    return true;
  }

 private:
  // Only the words from `begin` to `end` have bits.
  struct Window {
    std::int32_t begin, end;
    Index offset;
  };

  static bool is_empty(const std::uint64_t* words) {
    Words any{};
    for (Index i = 0; i < kBatch; i += kLanes) any |= load(words + i);
    return reduce<std::uint64_t>(any, [](auto a, auto b) { return a | b; }) == 0;
  }

  static void count_bits(const std::uint64_t* words, Index n_words, double* counts) {
    for (Index lane = 0; lane < kBatch; lane += kLanes) {
      Words total{};
      for (Index i = lane; i < n_words; i += kBatch) {
        Words x = load(words + i);
        x -= (x >> 1) & 0x5555555555555555;
        x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
        x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
        for (const int shift : {8, 16, 32}) x += x >> shift;
        total += x & 0x7f;
      }
      store(counts + lane, bit_cast<Doubles>(total | bit_cast<std::uint64_t>(0x1p52)) - 0x1p52);
    }
  }

  std::uint64_t* take(Index n_words) {
    if (n_used_ + n_words > static_cast<Index>(arena_.size())) {
      require_memory(16 * product(n_used_ + n_words), "counting path lengths");
      arena_.resize(2 * (n_used_ + n_words));
    }
    std::uint64_t* words = &arena_[n_used_];
    for (Index i = 0; i < n_words; i += kLanes) store(words + i, Words{});
    return words;
  }

  const SortedDag& dag_;
  std::vector<Window> windows_;
  std::vector<std::uint64_t> arena_;
  Index n_used_ = 0;
};

// For each node, the number of paths to it from a batch of causes. Counts outgrow a double, so
// each node holds them in units of a power of two near the number of all paths that end there.
class PathCounts {
 public:
  explicit PathCounts(const SortedDag& dag)
      : dag_(dag), exponents_(dag.order.size()), counts_(dag.graph.n_nodes(), kBatch) {
    std::vector<double> mantissas(exponents_.size());
    for (Index node = 0; node < dag.graph.n_nodes(); ++node) {
      int unit = 0, extra = 0;
      for (const Link& parent : dag.graph.parents(node))
        unit = std::max(unit, exponents_[parent.node]);
      double total = power_of_two(-unit);
      for (const Link& parent : dag.graph.parents(node)) {
        total += mantissas[parent.node] * power_of_two(exponents_[parent.node] - unit);
      }
      mantissas[node] = std::frexp(total, &extra);
      exponents_[node] = unit + extra;
      largest_ = std::max(largest_, exponents_[node]);
    }
  }

  bool count(Index first, Index node, double* counts) {
    const int unit = exponents_[node];
    Doubles totals[kBatch / kLanes] = {};
    for (const Link& parent : dag_.parents_from(node, first)) {
      const double scale = power_of_two(exponents_[parent.node] - unit);
      for (Index i = 0; i < kBatch; i += kLanes)
        totals[i / kLanes] += scale * load(counts_[parent.node] + i);
    }
    Doubles any{};
    for (Index i = 0; i < kBatch; i += kLanes) {
      store(counts_[node] + i, totals[i / kLanes]);
      store(counts + i, totals[i / kLanes] * power_of_two(unit - largest_));
      any += load(counts + i);
    }
    if (node - first < kBatch) counts_[node][node - first] = power_of_two(-unit);
    return sum(any) > 0;
  }

 private:
  static double power_of_two(int exponent) {
    return bit_cast<double>(static_cast<std::uint64_t>(std::max(exponent + 1023, 0)) << 52);
  }

  const SortedDag& dag_;
  std::vector<int> exponents_;
  int largest_ = 0;
  Dense counts_;
};

template <class Counter>
void sweep(const Graph& graph, double cost, const Job& job, const Visit& visit) {
  const SortedDag dag(graph);
  const Index d = graph.n_nodes();
  const Index n_parts = most_item_parts(graph);
  run_workers(job, n_parts, cost, [&](Tasks& tasks) {
    constexpr Index kRun = 256;
    Counter counter(dag);
    Node effects[kRun];
    double weights[kBatch][kRun], counts[kBatch];
    for (Index part = 0; tasks.next(part);) {
      for (Index first = part * kBatch; first < d; first += n_parts * kBatch) {
        for (Index node = first; node < d;) {
          Index size = 0;
          for (; node < d && size < kRun; ++node) {
            if (!counter.count(first, node, counts)) continue;
            for (Index lane = 0; lane < kBatch; ++lane) weights[lane][size] = counts[lane];
            effects[size++] = dag.order[node];
          }
          for (Index lane = 0; lane < std::min(kBatch, d - first); ++lane) {
            visit(part, {dag.order[first + lane], effects, weights[lane], size});
          }
          tasks.checkpoint();
        }
      }
    }
  });
}

// Infinite if the count overflows.
double count_paths(const Graph& graph) {
  std::vector<double> ending_at(graph.n_nodes());
  double total = 0;
  for (const Node node : graph.causal_order()) {
    for (const Link& parent : graph.parents(node)) ending_at[node] += 1 + ending_at[parent.node];
    total += ending_at[node];
  }
  return total;
}

}  // namespace

Index most_item_parts(const Graph& graph) {
  return std::min<Index>(256, divide_up(graph.n_nodes(), kBatch));
}

void for_each_item(const Graph& graph, Measure measure, double nanoseconds_per_item, const Job& job,
                   const Visit& visit) {
  const Index d = graph.n_nodes();
  const double n_sweep_steps = product(d, d + graph.n_edges()) / (2 * kBatch);
  double n_walk_steps = product(graph.n_edges());
  if (measure != Measure::edges) n_walk_steps = graph.is_dag() ? count_paths(graph) : n_sweep_steps;
  const double cost = std::min(n_walk_steps, n_sweep_steps) * (5 + nanoseconds_per_item);
  const bool is_dense = n_walk_steps > n_sweep_steps;
  if (measure == Measure::path_lengths && is_dense) {
    sweep<LengthSets>(graph, cost, job, visit);
  } else if (measure == Measure::all_paths && is_dense) {
    sweep<PathCounts>(graph, cost, job, visit);
  } else {
    std::vector<Node> components;
    if (measure == Measure::ancestors && !graph.is_dag()) components = strong_components(graph);
    const Index n_parts = std::min(most_item_parts(graph), divide_up(d, 64));
    run_workers(job, n_parts, cost, [&](Tasks& tasks) {
      Walker walker(graph, measure, components);
      for (Index part = 0; tasks.next(part);) {
        for (Index cause = d * part / n_parts; cause < d * (part + 1) / n_parts; ++cause) {
          walker.visit_from(static_cast<Node>(cause), part, visit);
          if (cause % 64 == 0) tasks.checkpoint();
        }
      }
    });
  }
}

void for_items_from(const std::vector<Node>& causes, const Graph& graph, Measure measure,
                    const Job& job, const Visit& visit) {
  std::vector<Node> components;
  if (measure == Measure::ancestors && !graph.is_dag()) components = strong_components(graph);
  const auto count = static_cast<Index>(causes.size());
  run_workers(job, count, 1000 * product(count), [&](Tasks& tasks) {
    Walker walker(graph, measure, components);
    for (Index i = 0; tasks.next(i);) walker.visit_from(causes[i], i, visit);
  });
}

}  // namespace varsort::internal
