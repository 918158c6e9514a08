#include "simulate/recursion.hpp"

#include <algorithm>
#include <cmath>

#include "graph/structure.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace varsort::internal {
namespace {

constexpr Index kTrialSteps = 32, kLeastTrial = 1024, kMostTrial = 1 << 18;
constexpr double kForgotten = 1e-9, kExploded = 1e60;

Matrix zeros(Index rows, Index cols) {
  Matrix matrix(rows, cols);
  std::fill_n(matrix.data(), rows * cols, 0.0);
  return matrix;
}

}  // namespace

Recursion::Recursion(const LaggedGraph& graph, const Job& job)
    : n_nodes_(graph.n_nodes()), max_lag_(graph.max_lag()) {
  const Graph instant = graph.summary(Lags::instant);
  require_dag(instant, "at lag 0, a series", job);
  const std::vector<Node> component = strong_components(graph.summary());
  components_.resize(n_nodes_ == 0 ? 0 : 1 + *std::max_element(component.begin(), component.end()));
  for (const Node target : instant.causal_order()) {
    Component& own = components_[component[target]];
    for (const Link& parent : graph.window().parents(target)) {
      const auto source = static_cast<Node>(parent.node % n_nodes_);
      (component[source] == component[target] ? own.within : own.from_outside)
          .push_back({source, target, parent.node / n_nodes_, parent.weight});
    }
  }
}

Matrix Recursion::rest() const { return zeros(max_lag_, n_nodes_); }

void Recursion::advance(Matrix& values, Matrix& past, const Job& job) const {
  const Index n = values.rows();
  const auto cause_of = [&](const LaggedEdge& edge, Index step) {
    return step < edge.lag ? past(max_lag_ + step - edge.lag, edge.source)
                           : values(step - edge.lag, edge.source);
  };
  struct Term {
    Index to, from;
    double weight;
  };
  std::vector<Term> terms;
  double work = 0;
  const auto note_work = [&](Index amount) {
    work += product(amount);
    if (work <= 1e6) return;
    work = 0;
    job.poll(0);
  };
  for (const Component& component : components_) {
    for (const LaggedEdge& edge : component.from_outside) {
      double* effect = values.col(edge.target);
      const double *cause = values.col(edge.source), weight = edge.weight;
      for (Index t = 0; t < std::min(edge.lag, n); ++t) effect[t] += weight * cause_of(edge, t);
      for (Index t = edge.lag; t < n; ++t) effect[t] += weight * cause[t - edge.lag];
      note_work(n);
    }
    if (component.within.empty()) continue;
    for (Index t = 0; t < std::min(max_lag_, n); ++t) {
      for (const LaggedEdge& edge : component.within)
        values(t, edge.target) += edge.weight * cause_of(edge, t);
    }
    terms.clear();
    for (const LaggedEdge& edge : component.within)
      terms.push_back({edge.target * n, edge.source * n - edge.lag, edge.weight});
    for (Index t = max_lag_; t < n; ++t) {
      double* step = values.data() + t;
      for (const Term& term : terms) step[term.to] += term.weight * step[term.from];
      note_work(static_cast<Index>(terms.size()));
    }
  }
  for (Index node = 0; node < n_nodes_; ++node) {
    for (Index row = 0; row < max_lag_; ++row)
      past(row, node) = row + n < max_lag_ ? past(row + n, node) : values(row + n - max_lag_, node);
  }
}

// A random start has a share in every eigenvector of the companion matrix, so it dies down exactly
// if the spectral radius is below 1. Unlike finding eigenvalues, this keeps the model sparse.
Recursion::Memory Recursion::memory(const Job& job) const {
  Matrix past = rest(), values(kTrialSteps, n_nodes_);
  Random random(0, Purpose::pilot);
  const Index size = max_lag_ * n_nodes_;
  std::generate_n(past.data(), size, [&] { return random.uniform(-1, 1); });
  double marked = 1;
  for (Index done = kTrialSteps, mark = 0;; done += kTrialSteps) {
    std::fill_n(values.data(), kTrialSteps * n_nodes_, 0.0);
    advance(values, past, job);
    double largest = 0;
    for (Index i = 0; i < size; ++i)
      largest = std::isnan(past.data()[i]) ? HUGE_VAL : std::max(largest, std::abs(past.data()[i]));
    if (largest < kForgotten) return {done};
    const bool is_doubled = done >= 2 * mark;
    if (!is_doubled && largest < kExploded) continue;
    const double radius = std::pow(largest / marked, 1 / product(done - mark));
    const bool is_stuck = done >= kLeastTrial * (1 + max_lag_) && !(largest < marked);
    if (!(largest < kExploded) || is_stuck || done >= kMostTrial) return {std::nullopt, radius};
    marked = largest;
    mark = done;
    job.poll(0);
  }
}

}  // namespace varsort::internal
