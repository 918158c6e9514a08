#include "simulate/annealer.hpp"

#include <algorithm>
#include <cmath>

#include "graph/structure.hpp"
#include "runtime/parallel.hpp"

namespace varsort::internal {
namespace {

// The constants were tuned together, at 50 nodes and 100 edges. Changing one changes every seed's
// model. Weights are relative to a noise deviation of 1, before standardizing.
constexpr double kLeastWeight = 0.35, kMostWeight = 0.9, kLeastShare = 0.3;
constexpr double kTunedEdges = 100, kTunedNodes = 50;
constexpr double kFirstThreshold = 0.1, kSignCost = 0.4, kWeaknessCost = 1.5;
constexpr double kNetDegreeCost = 0.5, kDegreeCost = 0.55, kColliderReward = 3;
constexpr Index kMovesPerWhitening = 64;

bool has_parent(const std::vector<Design::Term>& terms, Node node) {
  return std::any_of(terms.begin(), terms.end(),
                     [&](const Design::Term& term) { return term.parent == node; });
}

}  // namespace

Annealer::Annealer(const Graph& dag, const std::vector<Node>& order, Noise noise, Index n_samples,
                   bool may_rewire, Random& random)
    : d_(dag.n_nodes()),
      n_edges_(product(dag.n_edges())),
      meter_(d_, noise, n_samples, may_rewire),
      random_(random),
      may_rewire_(may_rewire),
      is_gaussian_(noise == Noise::gauss) {
  const std::vector<Node> places = positions_in(order);
  design_.terms.resize(d_);
  for (Node place = 0; place < d_; ++place) {
    for (const Link& parent : dag.parents(order[place])) {
      design_.terms[place].push_back({places[parent.node], draw_weight()});
      children_.push_back(place);
    }
    design_.shares.push_back(is_gaussian_ ? 1 : draw_share());
  }
}

float Annealer::draw_weight() {
  const auto magnitude = static_cast<float>(random_.uniform(kLeastWeight, kMostWeight));
  return random_.coin() ? -magnitude : magnitude;
}

float Annealer::draw_share() { return static_cast<float>(random_.uniform(kLeastShare, 1)); }

// Accepting below a random threshold stands in for Metropolis's rule, whose exponential differs
// between platforms.
void Annealer::run(double strictness, const Job& job) {
  strictness_ = strictness;
  const Index n_moves =
      children_.empty() ? 0 : std::clamp<Index>(2000 + 120 * d_, 6000, 26000 + 30 * d_);
  double present = 0;
  for (Index move = 0; move < n_moves; ++move) {
    if (move % kMovesPerWhitening == 0) {
      const Balance balance = meter_.measure(design_);
      whiten();
      present = energy(balance);
    }
    if (move % 16 == 0) job.poll(fraction(move, n_moves));
    if (!propose()) continue;
    const double left = 1 - fraction(move, n_moves);
    const double threshold = kFirstThreshold * kTunedEdges / n_edges_ * left * left * left;
    const double proposed = energy(meter_.measure(design_));
    if (proposed - present < threshold * random_.uniform()) {
      present = proposed;
    } else {
      undo();
    }
  }
}

// Moves one end of an edge, or redraws a weight or a noise's share. Returns false if nothing
// changed.
bool Annealer::propose() {
  edge_ = random_.below(static_cast<Index>(children_.size()));
  const Node child = children_[edge_];
  saved_.assign(1, {child, design_.terms[child], design_.shares[child]});
  const double choice = random_.uniform();
  if (!is_gaussian_ && choice > 0.8) {
    const auto node = static_cast<Node>(random_.below(d_));
    if (node != child) saved_.push_back({node, design_.terms[node], design_.shares[node]});
    design_.shares[node] = draw_share();
    return true;
  }
  const Index slot = random_.below(static_cast<Index>(design_.terms[child].size()));
  if (may_rewire_ && choice < 0.5) return rewire(child, slot);
  design_.terms[child][slot].weight = draw_weight();
  return true;
}

bool Annealer::rewire(Node child, Index slot) {
  std::vector<Design::Term>& terms = design_.terms[child];
  const Design::Term term = terms[slot];
  const auto other = static_cast<Node>(random_.below(d_));
  const Node kept = random_.coin() ? child : term.parent;
  const Node source = std::min(kept, other), target = std::max(kept, other);
  if (source == target || has_parent(design_.terms[target], source)) return false;
  if (target != child) saved_.push_back({target, design_.terms[target], design_.shares[target]});
  terms.erase(terms.begin() + slot);
  design_.terms[target].push_back({source, term.weight});
  children_[edge_] = target;
  return true;
}

void Annealer::undo() {
  children_[edge_] = saved_[0].node;
  for (Saved& saved : saved_) {
    design_.terms[saved.node].swap(saved.terms);
    design_.shares[saved.node] = saved.share;
  }
}

// Features that go together can hide a leak in their difference, which a fitted sort would find.
// So the mean rank differences are measured against their covariance over the edges.
void Annealer::whiten() {
  factor_ = {};
  const auto share = static_cast<float>(1 / n_edges_);
  for (Index node = 0; node < d_; ++node) {
    for (const Design::Term& term : design_.terms[node]) {
      PerFeature step;
      for (Index f = 0; f < kBalancedFeatures; ++f)
        step[f] = meter_.ranks(node)[f] - meter_.ranks(term.parent)[f];
      for (Index i = 0; i < kBalancedFeatures; ++i) {
        for (Index j = 0; j < kBalancedFeatures; ++j) factor_[i][j] += share * step[i] * step[j];
      }
    }
  }
  // Few edges give a singular covariance, against which every move would look dear.
  const double scarcity = kTunedEdges / n_edges_;
  const auto ridge = static_cast<float>(std::clamp(0.03 * scarcity * scarcity, 0.03, 2.0));
  for (Index i = 0; i < kBalancedFeatures; ++i) {
    scales_[i] = 1 / std::sqrt(factor_[i][i] + ridge);
    for (Index j = 0; j < kBalancedFeatures; ++j)
      factor_[i][j] = j > i ? factor_[i][j] * scales_[i] : 0;
    for (Index k = i + 1; k < kBalancedFeatures; ++k) {
      for (Index j = 0; j < kBalancedFeatures; ++j) factor_[k][j] -= factor_[i][k] * factor_[i][j];
    }
  }
}

double Annealer::imbalance_energy(const Balance& balance) const {
  PerFeature left = balance.ranks;
  double total = 0;
  for (Index i = 0; i < kBalancedFeatures; ++i) {
    const float white = left[i] * scales_[i];
    for (Index j = 0; j < kBalancedFeatures; ++j) left[j] -= white * factor_[i][j];
    total += white * white + balance.squares[i] * balance.squares[i] +
             strictness_ * kSignCost * balance.signs[i] * balance.signs[i];
  }
  return total;
}

// A score's mean rise along the edges is its covariance with (parents - children), so keeping that
// difference small also guards against features that are not measured. By itself it makes graphs
// that a search over orders gets lost in; unshielded colliders and modest degrees undo that.
double Annealer::shape_energy() {
  n_children_.assign(d_, 0);
  Index n_colliders = 0, net_squares = 0, degree_squares = 0;
  for (const std::vector<Design::Term>& terms : design_.terms) {
    for (const Design::Term& term : terms) {
      ++n_children_[term.parent];
      for (const Design::Term& other : terms)
        n_colliders +=
            other.parent < term.parent && !has_parent(design_.terms[term.parent], other.parent);
    }
  }
  for (Index node = 0; node < d_; ++node) {
    const auto in = static_cast<Index>(design_.terms[node].size());
    const Index out = n_children_[node];
    net_squares += (in - out) * (in - out);
    degree_squares += (in + out) * (in + out);
  }
  // Larger and denser graphs have colliders enough, and the smallest have little room for any
  // shape.
  const double d = product(d_);
  const double reward = kColliderReward * std::min(1.0, 0.5 + 0.5 * kTunedNodes / d) *
                        std::min(1.0, 2 * d / n_edges_);
  const double total = kNetDegreeCost * product(net_squares) +
                       kDegreeCost * product(degree_squares) - reward * product(n_colliders);
  return std::min(1.0, d / 32) * total * d / (n_edges_ * n_edges_);
}

double Annealer::energy(const Balance& balance) {
  const double of_weakness =
      strictness_ * kWeaknessCost * std::min(2.0, kTunedEdges / n_edges_) * balance.weakness;
  return imbalance_energy(balance) + of_weakness + (may_rewire_ ? shape_energy() : 0);
}

void Annealer::write(const std::vector<Node>& labels, Model& model) {
  const Balance balance = meter_.measure(design_);
  const std::vector<const char*> names = meter_.names();
  model.imbalances.clear();
  for (std::size_t f = 0; f < names.size(); ++f)
    model.imbalances.push_back({names[f], balance.signs[f]});
  std::vector<Edge> edges;
  model.noise_std.assign(d_, 1);
  model.noise_shares.resize(is_gaussian_ ? 0 : d_);
  for (Index node = 0; node < d_; ++node) {
    for (const auto [parent, weight] : design_.terms[node])
      edges.push_back({labels[parent], labels[node], weight});
    if (!is_gaussian_) model.noise_shares[labels[node]] = design_.shares[node];
  }
  model.graph = Graph(d_, edges);
}

}  // namespace varsort::internal
