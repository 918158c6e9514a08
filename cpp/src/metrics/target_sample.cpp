#include "metrics/target_sample.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort::internal {
namespace {

struct Counts {
  void add(const Counts& other, double weight) {
    for (double Counts::* part : {&Counts::right, &Counts::estimated, &Counts::true_edges,
                                  &Counts::shared, &Counts::true_pairs, &Counts::shd})
      this->*part += weight * other.*part;
  }

  double right = 0, estimated = 0, true_edges = 0, shared = 0, true_pairs = 0, shd = 0;
};

// A reversed edge is charged where it is missing. A true 2-cycle is one pair, which no DAG gets
// right, so each end bears half.
Counts counts_at(Node target, const Graph& truth, const Graph& estimate) {
  Counts counts;
  for (const Link& parent : truth.parents(target)) {
    const bool is_found = estimate.find(parent.node, target) != nullptr;
    const bool is_mutual = truth.find(target, parent.node) != nullptr;
    counts.right += is_found;
    counts.true_edges += 1;
    counts.true_pairs += is_mutual ? 0.5 : 1;
    counts.shd += is_mutual ? 0.5 : !is_found;
  }
  for (const Link& parent : estimate.parents(target)) {
    const bool is_shared = truth.find(parent.node, target) || truth.find(target, parent.node);
    counts.estimated += 1;
    counts.shared += is_shared;
    counts.shd += !is_shared;
  }
  return counts;
}

Comparison figures_of(const Counts& counts) {
  const auto ratio = [](double part, double whole) {
    return whole > 0 ? std::optional(std::min(part / whole, 1.0)) : std::nullopt;
  };
  Comparison result;
  result.shd = std::llround(counts.shd);
  result.n_true_edges = std::llround(counts.true_edges);
  result.n_estimated_edges = std::llround(counts.estimated);
  result.precision = ratio(counts.right, counts.estimated);
  result.recall = ratio(counts.right, counts.true_edges);
  result.f1 = ratio(2 * counts.right, counts.estimated + counts.true_edges);
  result.skeleton_precision = ratio(counts.shared, counts.estimated);
  result.skeleton_recall = ratio(counts.shared, counts.true_pairs);
  result.skeleton_f1 = ratio(2 * counts.shared, counts.estimated + counts.true_pairs);
  return result;
}

}  // namespace

TargetSample::TargetSample(const Graph& truth, Seed seed) : truth_(truth) {
  Random random(seed, Purpose::targets);
  const double common_size = std::max(1.0, fraction(truth.n_edges(), truth.n_nodes()));
  draws_.reserve(truth.n_nodes());
  for (Node node = 0; node < truth.n_nodes(); ++node) {
    const double size = common_size + product(truth.parents(node).size());
    draws_.push_back({size / random.uniform(), size, node});
  }
  std::sort(draws_.begin(), draws_.end(), [](const Draw& a, const Draw& b) {
    return std::pair(a.priority, a.node) > std::pair(b.priority, b.node);
  });
}

std::vector<Node> TargetSample::targets(Index begin, Index end) const {
  std::vector<Node> nodes(end - begin);
  for (Index i = begin; i < end; ++i) nodes[i - begin] = draws_[i].node;
  return nodes;
}

std::vector<Comparison> TargetSample::estimate(const Graph& part, Index count,
                                               Index n_replicates) const {
  const double bar = count < truth_.n_nodes() ? draws_[count].priority : 0;
  // The targets that were drawn by chance stand for just the size that the sure ones leave. With
  // `bar` in its place, all counts would share an error that the jackknife cannot see.
  double size_left = 0;
  Index n_by_chance = 0;
  for (Index i = 0; i < truth_.n_nodes(); ++i) {
    if (draws_[i].size >= bar) continue;
    size_left += draws_[i].size;
    n_by_chance += i < count;
  }
  // A target adds error as far as it might have been missed, so a sure one adds none.
  const auto miss_chance = [&](Index i) {
    return draws_[i].size < bar ? 1 - draws_[i].size / bar : 0;
  };
  std::vector<Counts> weighted(count);
  Counts total, missable;
  double n_missable = 0;
  for (Index i = 0; i < count; ++i) {
    const double size = draws_[i].size;
    const double weight = size < bar ? size_left / (size * product(n_by_chance)) : 1;
    weighted[i].add(counts_at(draws_[i].node, truth_, part), weight);
    total.add(weighted[i], 1);
    missable.add(weighted[i], miss_chance(i));
    n_missable += miss_chance(i);
  }
  // Counts are centred before they are scaled. Otherwise a large count with a small
  // chance of a miss would look like a small count with a large one.
  Counts all_uncertain;
  std::vector<Counts> uncertain(n_replicates);
  for (Index i = 0; i < count; ++i) {
    if (miss_chance(i) == 0) continue;
    Counts deviation = weighted[i];
    deviation.add(missable, -1 / n_missable);
    all_uncertain.add(deviation, std::sqrt(miss_chance(i)));
    uncertain[i % n_replicates].add(deviation, std::sqrt(miss_chance(i)));
  }
  std::vector<Comparison> figures{figures_of(total)};
  for (const Counts& left_out : uncertain) {
    Counts replicate = total;
    replicate.add(all_uncertain, fraction(1, n_replicates - 1));
    replicate.add(left_out, -fraction(n_replicates, n_replicates - 1));
    figures.push_back(figures_of(replicate));
  }
  return figures;
}

}  // namespace varsort::internal
