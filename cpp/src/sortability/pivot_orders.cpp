// The top-down and bottom-up orders of Chen, Drton and Wang (2019).
#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/elimination.hpp"
#include "moments/factorization.hpp"
#include "sortability/ranking.hpp"
#include "sortability/scores.hpp"

namespace varsort::internal {
namespace {

// Chooses the node with the least diagonal, in the data's units, and notes when each was chosen.
// On standardized data the first choice is a tie, which goes to the least correlated node. Nodes
// that tie in that too get one place, so that the order of the columns never decides.
class LeastDiagonal {
 public:
  // `scales` turn the root of each diagonal entry into the data's units.
  LeastDiagonal(std::vector<double> scales, const Dense& correlations)
      : places(scales.size()),
        scales_(std::move(scales)),
        correlations_(correlations),
        left_(scales_.size()) {
    std::iota(left_.begin(), left_.end(), 0);
  }

  Index operator()(const std::vector<double>& diagonal) {
    if (tied_.empty()) {
      tied_ = left_;
      keep_least([&](Node node) { return std::sqrt(diagonal[node]) * scales_[node]; });
      if (tied_.size() > 1) keep_least([&](Node node) { return total_correlation(node); });
      for (const Node node : tied_)
        places[node] = static_cast<double>(places.size() - left_.size());
    }
    const Node chosen = tied_.back();
    tied_.pop_back();
    left_.erase(std::lower_bound(left_.begin(), left_.end(), chosen));
    return chosen;
  }

  std::vector<double> places;

 private:
  template <class Key>
  void keep_least(const Key& key) {
    keys_.resize(tied_.size());
    std::transform(tied_.begin(), tied_.end(), keys_.begin(), key);
    const double most = *std::min_element(keys_.begin(), keys_.end()) * (1 + kTie);
    std::size_t n_kept = 0;
    for (std::size_t i = 0; i < tied_.size(); ++i) {
      if (keys_[i] <= most) tied_[n_kept++] = tied_[i];
    }
    tied_.resize(n_kept);
  }

  double total_correlation(Node node) {
    for (auto i = static_cast<Index>(totals_.size()); i < correlations_.rows(); ++i) {
      const double* row = correlations_[i];
      totals_.push_back(std::inner_product(row, row + correlations_.rows(), row, 0.0));
    }
    return totals_[node];
  }

  static constexpr double kTie = 1e-13;
  std::vector<double> scales_, keys_, totals_;
  const Dense& correlations_;
  std::vector<Node> left_, tied_;
};

std::vector<double> units(const Statistics& statistics) {
  return statistics.is_standardized ? std::vector<double>(statistics.n_nodes(), 1)
                                    : statistics.deviations;
}

}  // namespace

std::vector<double> places_by_conditional_variance(const Statistics& statistics, const Job& job) {
  statistics.require_variation(job);
  const Index d = statistics.n_nodes();
  const Dense& correlations = statistics.correlations(job.stage(0, 0.5));
  LeastDiagonal chooser(units(statistics), correlations);
  double least = 1;
  const auto choose = [&](const std::vector<double>& diagonal) {
    const Index pivot = chooser(diagonal);
    least = std::min(least, diagonal[pivot]);
    return pivot;
  };
  eliminate(correlations, choose, job.stage(0.5, 1));
  if (least * kMostAmplification > 1 || !statistics.data || statistics.n_samples <= d)
    return chooser.places;

  // The correlations have too few digits left for residuals this small.
  std::vector<Node> columns(d);
  std::iota(columns.begin(), columns.end(), 0);
  const Factorization exact(statistics, columns, job.stage(1, 1), Factorization::Route::qr);
  LeastDiagonal again(units(statistics), correlations);
  eliminate_factor(exact.factor, std::ref(again), job.stage(1, 1));
  return again.places;
}

// Leaving a variable out is one step of elimination in the inverse covariance.
std::vector<double> places_by_precision(const Statistics& statistics, const Job& job) {
  const Dense& precisions = statistics.precisions("the score 'precision'", job.stage(0, 0.7));
  std::vector<double> scales = units(statistics);
  for (double& scale : scales) scale = 1 / scale;
  LeastDiagonal chooser(std::move(scales), statistics.correlations(job.nested()));
  eliminate(precisions, std::ref(chooser), job.stage(0.7, 1));
  for (double& place : chooser.places)
    place = static_cast<double>(statistics.n_nodes() - 1) - place;
  return chooser.places;
}

}  // namespace varsort::internal
