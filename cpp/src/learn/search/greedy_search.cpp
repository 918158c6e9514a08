#include "varsort/greedy_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/reachability.hpp"
#include "learn/regression/subset_regression.hpp"
#include "moments/correlation.hpp"
#include "moments/factorization.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "sortability/ranking.hpp"

namespace varsort::internal {
namespace {

// Scores within this relative distance tie.
constexpr double kTie = 1e-9;
// One row goes to the intercept, and one must be left for the residual.
constexpr Index kLeastFreeRows = 2;

class Search {
 public:
  Search(const Statistics& statistics, const GreedySearchOptions& options, Geometry geometry,
         const Job& job)
      : statistics_(statistics),
        geometry_(geometry),
        job_(job),
        d_(statistics.n_nodes()),
        n_(statistics.require_n_samples("greedy search")),
        most_edges_(options.max_edges.value_or(d_ * d_)),
        least_share_(-std::expm1(-std::log(product(n_)) / product(n_))),
        random_(options.seed, Purpose::ties),
        fits_(d_),
        unexplained_(Dense::zeros(d_, d_)),
        units_(d_, 1.0),
        best_scores_(padded(d_)),
        best_sources_(d_),
        reachability_(d_) {
    if (options.score == GreedyScore::mse) {
      // Variances that count as standardized are all 1 here, so that rounding breaks no tie.
      units_ = rank_by_variance(statistics, kDefaultTolerance).keys;
      largest_deviation_ = *std::max_element(units_.begin(), units_.end());
      for (double& unit : units_)
        unit = std::max(unit / largest_deviation_ * (unit / largest_deviation_), 1e-290);
    }
  }

  // Returns false if the correlations proved too ill-conditioned to go on with.
  bool run(GreedySearchResult& result) {
    for (Index target = 0; target < d_; ++target) {
      fits_[target].start(geometry_, target, d_, 0);
      std::fill_n(unexplained_[target], d_, 1.0);
      unexplained_[target][target] = 0;
      find_source(target);
      job_.poll(0);
    }
    while (static_cast<Index>(result.insertions.size()) < most_edges_) {
      const Index target = pick(best_scores_.data());
      if (target < 0) break;
      const Index source = best_sources_[target];
      // Scores only fall as edges are ruled out, so a stale one can wait until it comes first.
      if (!reachability_.reaches(target, source)) {
        const double score = best_scores_[target] * largest_deviation_ * largest_deviation_;
        result.insertions.push_back({static_cast<Node>(source), static_cast<Node>(target), score});
        if (!insert(source, target)) return false;
      }
      find_source(target);
      job_.poll(0);
    }
    result.graph = Graph(d_, weighted_edges());
    return true;
  }

 private:
  // The position of the largest positive score, at random among ties, or -1.
  Index pick(const double* scores) {
    Doubles most{};
    for (Index j = 0; j < d_; j += kLanes) most = max(most, load(scores + j));
    const double least = largest(most) * (1 - kTie);
    Index chosen = -1, n_tied = 0;
    constexpr Index kRun = 8 * kLanes;
    for (Index begin = 0; least > 0 && begin < d_; begin += kRun) {
      const Index end = std::min(d_, begin + kRun);
      most = Doubles{};
      for (Index j = begin; j < end; j += kLanes) most = max(most, load(scores + j));
      if (largest(most) < least) continue;
      for (Index j = begin; j < end; ++j) {
        if (scores[j] >= least && random_.below(++n_tied) == 0) chosen = j;
      }
    }
    return chosen;
  }

  void find_source(Index target) {
    const SubsetRegression& fit = fits_[target];
    best_scores_[target] = 0;
    if (fit.size() + 1 + kLeastFreeRows > n_) return;
    // n log(RSS / new RSS) > log n
    const double least_gain = least_share_ * fit.excess();
    const double* unexplained = unexplained_[target];
    gains_.resize(padded(d_));
    for (Index j = 0; j < d_; j += kLanes) {
      const Doubles correlation = load(fit.correlations() + j), left = load(unexplained + j);
      const Doubles gain = correlation * correlation / left;
      store(&gains_[j], ((left > 0) & (gain > least_gain) & reachability_.unreached(target, j))
                            ? gain
                            : Doubles{});
    }
    const Index source = best_sources_[target] = pick(gains_.data());
    if (source >= 0) best_scores_[target] = gains_[source] * units_[target];
  }

  bool insert(Index source, Index target) {
    SubsetRegression& fit = fits_[target];
    fit.add(source);
    reachability_.add(source, target);
    double* unexplained = unexplained_[target];
    fit.reduce_unexplained(unexplained);
    unexplained[source] = 0;

    double size = 1, rounding = std::pow(statistics_.resolutions[target], 2);
    for (Index i = 0; i < fit.size(); ++i) {
      size += std::pow(fit.coefficients()[i], 2);
      rounding += std::pow(fit.coefficients()[i] * statistics_.resolutions[fit.members()[i]], 2);
    }
    const bool can_refine = statistics_.data && !geometry_.factor;
    if (can_refine && !(size < kMostAmplification * fit.excess())) return false;
    if (!(fit.excess() > rounding)) {
      fail_dependent(statistics_, static_cast<Node>(target),
                     {fit.members().begin(), fit.members().end()},
                     {fit.coefficients(), fit.coefficients() + fit.size()}, job_);
    }
    // A candidate that the parents all but explain has lost its digits, or is their combination.
    const double least = can_refine ? 1 / kMostAmplification : 0;
    Index n_lost = 0;
    for (Index j = 0; j < d_; ++j) {
      const double floor = std::max(least, statistics_.resolutions[j] * statistics_.resolutions[j]);
      const bool is_lost = unexplained[j] != 0 && unexplained[j] < floor;
      n_lost += is_lost;
      unexplained[j] = is_lost ? 0 : unexplained[j];
    }
    return !can_refine || n_lost == 0;
  }

  std::vector<Edge> weighted_edges() const {
    std::vector<Edge> edges;
    for (Node target = 0; target < d_; ++target) {
      const SubsetRegression& fit = fits_[target];
      for (Index i = 0; i < fit.size(); ++i) {
        const auto source = static_cast<Node>(fit.members()[i]);
        edges.push_back({source, target,
                         fit.coefficients()[i] *
                             (statistics_.deviations[target] / statistics_.deviations[source])});
      }
    }
    return edges;
  }

  const Statistics& statistics_;
  Geometry geometry_;
  Job job_;
  Index d_, n_, most_edges_;
  double least_share_, largest_deviation_ = 1;
  Random random_;
  std::vector<SubsetRegression> fits_;
  // Row j: each candidate's variance left unexplained by j's parents, or 0 if it cannot join them.
  Dense unexplained_;
  std::vector<double> units_, gains_, best_scores_;
  std::vector<Index> best_sources_;
  Reachability reachability_;
};

}  // namespace
}  // namespace varsort::internal

namespace varsort {

GreedySearchResult greedy_search(const Moments& moments, const GreedySearchOptions& options,
                                 const Context& context) {
  const internal::Job job(context);
  const internal::Statistics& statistics = moments.statistics();
  const Index d = statistics.n_nodes();
  if (options.max_edges) internal::require_at_least("max_edges", *options.max_edges, 0);
  statistics.require_variation(job);
  internal::require_memory(8 * 5 * internal::product(d, d), "greedy search");
  const internal::Dense& gram = statistics.correlations(job.stage(0, 0.5));
  const internal::Job search = job.stage(0.5, 0.5);
  GreedySearchResult result;
  const bool is_sound = internal::Search(statistics, options, {&gram, nullptr}, search).run(result);
  const std::optional<internal::StandardizedData>& data = statistics.data;
  if (is_sound || !data) return result;

  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  internal::Dense factor(d, d);
  internal::factor_by_qr(*data, columns, factor, search);
  result = {Graph(), {}, true};
  internal::Search(statistics, options, {&gram, &factor}, search).run(result);
  return result;
}

}  // namespace varsort
