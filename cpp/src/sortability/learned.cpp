#include "varsort/learned.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/linalg.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace varsort {
namespace {

using internal::Dense;
using internal::fail;

constexpr Index kMostSteps = 100, kBlockRows = 256;

// The objective of fit_weights, with its first two derivatives.
struct Expansion {
  Expansion(MatrixView rows, const std::vector<double>& weights, const std::vector<double>& prior,
            double penalty, const internal::Job& job)
      : gradient(rows.cols()), curvature(Dense::zeros(rows.cols(), rows.cols())) {
    const Index k = rows.cols();
    auto block = Dense::zeros(kBlockRows, k);
    for (Index first = 0; first < rows.rows(); first += kBlockRows) {
      const Index count = std::min(kBlockRows, rows.rows() - first);
      for (Index i = 0; i < count; ++i) {
        double margin = 0;
        for (Index j = 0; j < k; ++j) margin += weights[j] * (block[i][j] = rows(first + i, j));
        const double odds = std::exp(-std::abs(margin));
        const double wrong = (margin > 0 ? odds : 1) / (1 + odds);
        value += std::log1p(odds) + std::max(0.0, -margin);
        const double spread = std::sqrt(odds) / (1 + odds);
        for (Index j = 0; j < k; ++j) {
          gradient[j] -= wrong * block[i][j];
          block[i][j] *= spread;
        }
      }
      internal::add_gram(block, count, curvature, job.nested());
    }
    for (Index j = 0; j < k; ++j) {
      const double shift = weights[j] - prior[j];
      value += penalty * shift * shift / 2;
      gradient[j] += penalty * shift;
      curvature[j][j] += penalty;
      for (Index i = 0; i < j; ++i) curvature[j][i] = curvature[i][j];
    }
  }

  std::vector<double> newton_step(const internal::Job& job) {
    std::vector<double> pivots, step(gradient.size());
    internal::invert_in_place(curvature, pivots, job.nested());
    for (Index i = 0; i < curvature.rows(); ++i) {
      for (Index j = 0; j < curvature.rows(); ++j) step[i] -= curvature[i][j] * gradient[j];
    }
    return step;
  }

  double value = 0;
  std::vector<double> gradient;
  Dense curvature;
};

void require_one_each(const char* argument, const std::vector<double>& weights, MatrixView rows) {
  if (static_cast<Index>(weights.size()) != rows.cols())
    fail(argument, " has ", weights.size(), " values for ", rows.cols(), " features");
}

}  // namespace

std::vector<double> shipped_weights() {
  return {
#include "sortability/learned_weights.inc"
  };
}

std::vector<double> learned_scores(MatrixView ranks, const std::vector<double>& weights) {
  require_one_each("weights", weights, ranks);
  std::vector<double> scores(ranks.rows());
  for (Index j = 0; j < ranks.cols(); ++j) {
    for (Index node = 0; node < ranks.rows(); ++node) scores[node] += weights[j] * ranks(node, j);
  }
  return scores;
}

Matrix rank_differences(MatrixView ranks, const Graph& graph) {
  if (ranks.rows() != graph.n_nodes())
    fail("ranks has ", ranks.rows(), " rows, but the graph has ", graph.n_nodes(), " nodes");
  Matrix differences(graph.n_edges() - graph.n_undirected(), ranks.cols());
  Index row = 0;
  for (const Edge& edge : graph.edges()) {
    if (edge.undirected) continue;
    for (Index j = 0; j < ranks.cols(); ++j)
      differences(row, j) = ranks(edge.target, j) - ranks(edge.source, j);
    ++row;
  }
  return differences;
}

std::vector<double> fit_weights(MatrixView differences, const std::vector<double>& prior,
                                double penalty, const Context& context) {
  const internal::Job job(context);
  require_one_each("prior", prior, differences);
  if (!(penalty > 0)) fail("penalty must be positive, got ", penalty);
  std::vector<double> weights = prior;
  Expansion here(differences, weights, prior, penalty, job);
  if (!std::isfinite(here.value + penalty)) fail("differences, prior and penalty must be finite");
  std::vector<double> step = here.newton_step(job);
  for (Index n_steps = 0; n_steps < kMostSteps; ++n_steps) {
    std::vector<double> moved = weights;
    double longest = 0;
    for (std::size_t j = 0; j < step.size(); ++j) {
      moved[j] += step[j];
      longest = std::max(longest, std::abs(step[j]));
    }
    if (longest < 1e-5) return moved;
    Expansion there(differences, moved, prior, penalty, job);
    if (there.value <= here.value) {
      weights = moved;
      here = std::move(there);
      step = here.newton_step(job);
    } else {
      for (double& length : step) length /= 2;
    }
    job.poll(internal::fraction(n_steps, kMostSteps));
  }
  return weights;
}

}  // namespace varsort
