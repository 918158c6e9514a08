#include "varsort/node_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/structure.hpp"
#include "moments/factorization.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "sortability/ranking.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr double kRelativesLevel = 0.05;

std::vector<double> r2_minus_one(const Statistics& statistics, const Job& job) {
  const Index d = statistics.n_nodes();
  if (statistics.n_samples && *statistics.n_samples <= d) {
    fail("R² on all other variables needs more rows than columns, or every fit is exact; X has ",
         *statistics.n_samples, " rows and ", d, " columns");
  }
  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  const Factorization factorization(statistics, columns, job);
  // 1 - R^2 is the reciprocal of the precision matrix's diagonal.
  std::vector<double> precisions(d);
  for (Index k = 0; k < d; ++k) {
    const double* row = factorization.inverse[k];
    for (Index j = 0; j <= k; ++j) precisions[j] += row[j] * row[j];
  }
  for (double& value : precisions) value = -std::min(1.0, 1 / value);
  return precisions;
}

std::vector<double> cev_minus_one(const Statistics& statistics, const Graph& graph,
                                  const Job& job) {
  const Index d = statistics.n_nodes();
  statistics.require_nodes(graph.n_nodes());
  require_directed(graph, "CEV", job);
  double n_products = 0;
  for (Index node = 0; node < d; ++node) {
    const Index k = graph.parents(node).size();
    if (statistics.n_samples && k + 1 >= *statistics.n_samples) {
      fail("CEV is undefined: node ", job.name(node), " has ", k, " parents, and X has only ",
           *statistics.n_samples, " rows");
    }
    n_products += product(k + 3, k + 3);
  }
  // On a large sparse graph, each family's own small QR costs less than all the correlations.
  const bool is_local = statistics.data && 10 * n_products < product(d, d) / 2;
  if (!is_local) statistics.correlations(job.stage(0, 0.5));
  const auto route = is_local ? Factorization::Route::qr : Factorization::Route::correlations;
  std::vector<double> keys(d, -1);
  const double cost =
      n_products * (is_local ? 0.2 * product(statistics.n_samples.value_or(0)) + 50 : 20);
  parallel_ranges(job.stage(0.5, 1), d, d > 1000 ? 16 : 1, cost, [&](Index begin, Index end) {
    for (Index node = begin; node < end; ++node) {
      std::vector<Node> family;
      for (const Link& parent : graph.parents(node)) family.push_back(parent.node);
      if (family.empty()) continue;
      family.push_back(static_cast<Node>(node));
      const Factorization factorization(statistics, family, job.nested(), route);
      keys[node] = -std::min(1.0, factorization.residual_variance(graph.parents(node).size()));
    }
  });
  return keys;
}

// The correlation that two independent normal samples of size n exceed with chance `level`.
// Its arcsine has a density in proportion to cos^(n - 3).
double critical_correlation(Index n, double level) {
  const auto density = [n](double angle) {
    const double half = std::sin(angle / 2);
    return n == 3 ? 1 : std::exp(product(n - 3) * std::log1p(-std::min(1.0, 2 * half * half)));
  };
  // Five-point Gauss-Legendre rules, on panels about one standard deviation wide.
  const auto mass = [&](double from, double to, int n_panels) {
    const double half = (to - from) / (2 * n_panels);
    double total = 0;
    for (int panel = 0; panel < n_panels; ++panel) {
      const double middle = from + (2 * panel + 1) * half;
      const auto pair = [&](double node) {
        return density(middle - node * half) + density(middle + node * half);
      };
      total += 0.5688888888888889 * density(middle) +
               0.4786286704993665 * pair(0.5384693101056831) +
               0.2369268850561891 * pair(0.906179845938664);
    }
    return total * half;
  };
  // The mass is concave, so Newton's method rises to the root from below.
  double angle = 0;
  double missing =
      (1 - level) * mass(0, std::min(std::acos(0.0), 8 / std::sqrt(product(n - 2))), 8);
  for (int step = 0; step < 8; ++step) {
    const double next = angle + missing / density(angle);
    missing -= mass(angle, next, 1);
    angle = next;
  }
  return std::sin(angle);
}

std::vector<double> count_relatives(const Statistics& statistics, const Job& job) {
  const Index d = statistics.n_nodes(), n = statistics.require_n_samples("counting relatives");
  if (n < 3) fail("counting relatives needs at least 3 rows, got ", n);
  const double critical = critical_correlation(n, kRelativesLevel);
  const Dense& correlations = statistics.correlations(job);
  std::vector<double> counts(d);
  for (Index i = 0; i < d; ++i) {
    counts[i] =
        static_cast<double>(std::count_if(correlations[i], correlations[i] + d, [=](double value) {
          return std::abs(value) > critical;
        }));
  }
  return counts;
}

}  // namespace

Ranking rank_by(Score score, const Statistics& statistics, const Graph* graph, double tolerance,
                const Job& job) {
  if (score == Score::variance) return rank_by_variance(statistics.deviations, tolerance);
  statistics.require_variation(job);
  std::vector<double> keys;
  if (score == Score::cev) {
    if (!graph) fail("the score 'cev' needs the graph");
    keys = cev_minus_one(statistics, *graph, job);
  } else {
    keys = score == Score::r2 ? r2_minus_one(statistics, job) : count_relatives(statistics, job);
  }
  return rank_scores(keys, statistics.n_nodes(), tolerance, job);
}

}  // namespace internal

std::vector<double> node_scores(const Moments& moments, Score score, const Graph* graph,
                                const Context& context) {
  if (graph && score != Score::cev)
    internal::fail("only the score 'cev' uses the graph; leave it out");
  std::vector<double> scores =
      internal::rank_by(score, moments.statistics(), graph, 0, context).keys;
  for (std::size_t node = 0; node < scores.size(); ++node) {
    if (score == Score::variance) scores[node] *= scores[node];
    if (score == Score::r2 || score == Score::cev) scores[node] += 1;
    if (std::isinf(scores[node])) {
      internal::fail("the variance of column ",
                     internal::Job(context).name(static_cast<Index>(node)), " overflows");
    }
  }
  return scores;
}

}  // namespace varsort
