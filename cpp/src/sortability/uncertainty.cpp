#include "varsort/uncertainty.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "linalg/linalg.hpp"
#include "moments/series.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "sortability/agreement.hpp"
#include "sortability/items.hpp"
#include "sortability/scores.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr Index kMostGroups = 1024;

// The items that are counted: all of a graph's, or a sample. Their nodes are numbered from 0.
struct Counted {
  Index n_nodes() const {
    return sample ? static_cast<Index>(sample->nodes.size()) : graph.n_nodes();
  }
  Index n_parts() const { return sample ? 1 : most_item_parts(graph); }

  // From a value for each node of the graph.
  std::vector<double> narrowed(std::vector<double> values) const {
    if (!sample) return values;
    std::vector<double> kept;
    kept.reserve(sample->nodes.size());
    for (const Node node : sample->nodes) kept.push_back(values.at(node));
    return kept;
  }

  void for_each(double nanoseconds, const Job& job,
                const std::function<void(Index, const Items&)>& visit) const {
    if (!sample) {
      for_each_item(graph, measure, nanoseconds, job, visit);
      return;
    }
    for (const ItemSample::Item& item : sample->items)
      visit(0, {item.cause, &item.effect, &item.weight, 1});
    job.poll(1);
  }

  const Graph& graph;
  Measure measure;
  const ItemSample* sample;
};

// Wilson's interval, for as many independent items as would give the clusters' variance.
Range interval_of(double share, const Ranking& ranking, const ItemSample& sample) {
  double total = 0, weight_squares = 0, squares = 0, residual = 0;
  for (std::size_t i = 0; i < sample.items.size(); ++i) {
    const ItemSample::Item& item = sample.items[i];
    const double cause = ranking.keys[item.cause], effect = ranking.keys[item.effect];
    const int rise = int{effect > ranking.ceiling(cause)} - int{cause > ranking.ceiling(effect)};
    residual += item.weight * (0.5 + 0.5 * rise - share);
    total += item.weight;
    weight_squares += item.weight * item.weight;
    if (i + 1 < sample.items.size() && sample.items[i + 1].cluster == item.cluster) continue;
    squares += residual * residual;
    residual = 0;
  }
  const double spread = share * (1 - share);
  if (squares == 0 && spread > 0) return {share, share};
  const double widening =
      1.96 * 1.96 * (spread > 0 ? squares / spread : weight_squares) / (total * total);
  const double middle = (share + widening / 2) / (1 + widening);
  const double reach = std::sqrt(widening * spread + widening * widening / 4) / (1 + widening);
  return {std::clamp(middle - reach, 0.0, share), std::clamp(middle + reach, share, 1.0)};
}

// The agreement of each of many rankings, which draw(i) makes. They share each pass over the items,
// one ranking in each lane.
template <class Draw>
std::vector<double> agreements(Index count, const Draw& draw, const Counted& counted,
                               const Job& job) {
  const Index d = counted.n_nodes();
  const Index batch = padded(std::min(count, std::clamp<Index>((Index{1} << 20) / d, 8, 256)));
  auto keys = Dense::zeros(d, batch), ceilings = Dense::zeros(d, batch);
  // The column after the last ranking holds each part's total.
  Dense balances(counted.n_parts(), batch + 1);
  std::vector<double> shares;
  for (Index first = 0; first < count; first += batch) {
    const Index size = std::min(batch, count - first);
    const Job stage = job.stage(fraction(first, count), fraction(first + size, count));
    for (Index i = 0; i < size; ++i) {
      const Ranking ranking = draw(first + i);
      for (Index node = 0; node < d; ++node)
        ceilings[node][i] = ranking.ceiling(keys[node][i] = ranking.keys[node]);
    }
    balances.set_zero();
    counted.for_each(product(batch), stage, [&](Index part, const Items& items) {
      double* balance = balances[part];
      for (Index item = 0; item < items.size; ++item) {
        const Node effect = items.effects[item];
        const double weight = items.weights ? items.weights[item] : 1;
        for (Index i = 0; weight > 0 && i < size; i += kLanes) {
          Doubles total = load(balance + i);
          total = load(keys[effect] + i) > load(ceilings[items.cause] + i) ? total + weight : total;
          total = load(keys[items.cause] + i) > load(ceilings[effect] + i) ? total - weight : total;
          store(balance + i, total);
        }
        balance[batch] += weight;
      }
    });
    for (Index part = 1; part < balances.rows(); ++part)
      add_scaled(balances[0], 1, balances[part], padded(batch + 1));
    for (Index i = 0; i < size; ++i)
      shares.push_back(Tally{balances[0][i], balances[0][batch]}.share());
  }
  return shares;
}

PermutationTest test_ranking(Ranking ranking, const Graph& graph, const ResamplingOptions& options,
                             Index stream, const Job& job) {
  require_at_least("n_draws", options.n_draws, 1);
  const Counted counted{graph, options.sortability.measure, options.sample.get()};
  ranking.keys = counted.narrowed(std::move(ranking.keys));
  const auto permuted = [&](Index draw) {
    Ranking moved = ranking;
    if (draw > 0)
      Random(options.seed, Purpose::permutations, draw, stream)
          .shuffle(moved.keys.data(), counted.n_nodes());
    return moved;
  };
  // The observed ranking is the first of them, which keeps the test exact.
  const std::vector<double> shares = agreements(options.n_draws + 1, permuted, counted, job);
  const auto n_as_far = [&](double share) {
    return std::count_if(shares.begin() + 1, shares.end(), [&](double other) {
      return std::abs(other - 0.5) >= std::abs(share - 0.5) - 1e-12;
    });
  };
  return {shares[0],
          fraction(1 + n_as_far(shares[0]), options.n_draws + 1),
          fraction(1 + n_as_far(1), options.n_draws + 1),
          {shares.begin() + 1, shares.end()},
          options.sample ? std::optional(interval_of(shares[0], ranking, *options.sample))
                         : std::nullopt};
}

const StandardizedData& data_of(const Statistics& statistics) {
  return statistics.require_data("resampling");
}

// Blocks of a series are nearly independent if they are long beside the time over which the squares
// of its most persistent column are correlated.
Index count_blocks(const Statistics& statistics, const Job& job) {
  double most = 0;
  for (const double value : autocorrelations(data_of(statistics), job))
    most = std::max(most, std::min(value * value, 0.9999));
  const Index n = data_of(statistics).rows();
  const double length =
      std::cbrt(product(n)) + product(4, statistics.series->max_lag()) * (1 + most) / (1 - most);
  return std::min(n, std::clamp<Index>(static_cast<Index>(product(n) / length), 8, kMostGroups));
}

// For groups of rows: each one's size, and the sums and sums of squares of its standardized values.
struct Groups {
  // In a series, a group is a block of steps.
  // With `columns`, it has just those.
  Groups(const Statistics& statistics, const std::vector<Node>* columns, Seed seed, const Job& job)
      : sizes(statistics.series ? count_blocks(statistics, job.stage(0, 0))
                                : std::min(data_of(statistics).rows(), kMostGroups)),
        sums(Dense::zeros(count(),
                          columns ? static_cast<Index>(columns->size()) : statistics.n_nodes())),
        squares(Dense::zeros(count(), sums.cols())) {
    const StandardizedData& data = data_of(statistics);
    constexpr Index kRows = 64;
    const Index n = data.values.rows(), d = sums.cols();
    auto block = Dense::zeros(kRows, d);
    Random random(seed, Purpose::bootstrap, -1);
    for (Index first = 0; first < n; first += kRows) {
      const Index n_rows = std::min(kRows, n - first);
      if (!columns) data.copy_block(first, n_rows, 0, d, block.data(), block.stride(), 1);
      for (Index j = 0; columns && j < d; ++j)
        data.copy_block(first, n_rows, (*columns)[j], 1, block.data() + j, block.stride(), 0);
      for (Index i = 0; i < n_rows; ++i) {
        Index group = statistics.series ? (first + i) * count() / n : first + i;
        if (group >= count()) group = random.below(count());
        ++sizes[group];
        const double* x = block[i];
        double *sum = sums[group], *square = squares[group];
#pragma omp simd
        for (Index j = 0; j < padded(d); ++j) {
          sum[j] += x[j];
          square[j] += x[j] * x[j];
        }
      }
      job.poll(fraction(first, n));
    }
  }

  Index count() const { return static_cast<Index>(sizes.size()); }

  std::vector<double> sizes;
  Dense sums, squares;
};

// The sampling variance of each column's log variance.
std::vector<double> log_variance_errors(const Statistics& statistics, const Job& job) {
  const double n = product(statistics.require_data("bounding varsortability").rows());
  std::vector<double> errors = mean_fourth_powers(statistics, job);
  for (double& value : errors) value = std::max(value - 1, 0.0) / n;
  if (!statistics.series) return errors;
  const Groups blocks(statistics, nullptr, 0, job.stage(1, 1));
  // The factor stands in for Student's quantile, which few blocks call for.
  const double factor = (1 + 4 / product(blocks.count())) / (n * n);
  const std::vector<double> memories = autocorrelations(data_of(statistics), job.stage(1, 1));
  for (Index j = 0; j < statistics.n_nodes(); ++j) {
    double total = 0;
    for (Index i = 0; i < blocks.count(); ++i)
      total += std::pow(blocks.squares[i][j] - blocks.sizes[i], 2);
    // Few blocks can miss much of the error, so it is at least that of an autoregression.
    // A series whose variance fell short by chance also seems to have less memory than it has, so
    // this takes the memory one standard error higher.
    const double memory =
        std::abs(memories[j]) + std::sqrt(std::max(1 - memories[j] * memories[j], 0.0) / n);
    const double square = std::min(memory * memory, 0.9999);
    errors[j] = std::max(errors[j] * (1 + square) / (1 - square), factor * total);
  }
  return errors;
}

// The standard normal value that is passed with this chance, which is below a half.
double normal_limit(double chance) {
  double low = 0, high = 40;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::sqrt(2.0)) / 2 > chance ? low : high) = middle;
  }
  return high;
}

Range bounds_of(const Statistics& statistics, const Counted& counted, const Job& job) {
  statistics.require_nodes(counted.graph.n_nodes());
  require_items(counted.graph, counted.measure, job);
  // Each log variance, and its sampling variance. Correlation only steadies a difference.
  std::vector<double> logs = counted.narrowed(statistics.deviations);
  const std::vector<double> errors =
      counted.narrowed(log_variance_errors(statistics, job.stage(0, 0.5)));
  for (double& value : logs) value = 2 * std::log(value);
  // One false sign can put the population outside, so the level is shared among the pairs.
  std::atomic<Index> n_pairs{0};
  counted.for_each(0, job.stage(0.5, 0.5),
                   [&](Index, const Items& items) { n_pairs += items.size; });
  const double limit = normal_limit(0.05 / product(std::max<Index>(n_pairs, 2)));
  struct alignas(64) Counts {
    double rises = 0, falls = 0, total = 0;
  };
  std::vector<Counts> parts(counted.n_parts());
  const auto count = [&](Index part, const Items& items) {
    for (Index i = 0; i < items.size; ++i) {
      const double weight = items.weights ? items.weights[i] : 1;
      const double rise = logs[items.effects[i]] - logs[items.cause];
      if (rise * rise > limit * limit * (errors[items.effects[i]] + errors[items.cause]))
        (rise > 0 ? parts[part].rises : parts[part].falls) += weight;
      parts[part].total += weight;
    }
  };
  counted.for_each(2, job.stage(0.5, 1), count);
  Counts all;
  for (const Counts& part : parts)
    all = {all.rises + part.rises, all.falls + part.falls, all.total + part.total};
  if (all.total == 0) fail("every edge lies on a cycle, so there is no ancestor to count");
  return {all.rises / all.total, 1 - all.falls / all.total};
}

}  // namespace
}  // namespace internal

using internal::Dense;
using internal::Job;

PermutationTest permutation_test(const std::vector<double>& scores, const Graph& graph,
                                 const ResamplingOptions& options, const Context& context) {
  internal::require_items(graph, options.sortability.measure, context);
  return internal::test_ranking(
      internal::rank_scores(scores, graph.n_nodes(), options.sortability.tol, context), graph,
      options, -1, context);
}

PermutationTest permutation_test(Score score, const Moments& moments, const Graph& graph,
                                 const ResamplingOptions& options, const Context& context) {
  const Job job(context);
  moments.statistics().require_nodes(graph.n_nodes());
  internal::require_items(graph, options.sortability.measure, job);
  return internal::test_ranking(internal::rank_by(score, moments.statistics(), &graph,
                                                  options.sortability.tol, job.stage(0, 0.5)),
                                graph, options, static_cast<Index>(score), job.stage(0.5, 1));
}

Range varsortability_bounds(const Moments& moments, const Graph& graph, Measure measure,
                            const Context& context) {
  return internal::bounds_of(moments.statistics(), {graph, measure, nullptr}, context);
}

Range varsortability_bounds(const Moments& moments, const Graph& graph, const ItemSample& sample,
                            const Context& context) {
  return internal::bounds_of(moments.statistics(), {graph, Measure::edges, &sample}, context);
}

std::vector<double> bootstrap_varsortability(const Moments& moments, const Graph& graph,
                                             const ResamplingOptions& options,
                                             const Context& context) {
  const Job job(context);
  const internal::Statistics& statistics = moments.statistics();
  statistics.require_nodes(graph.n_nodes());
  internal::require_items(graph, options.sortability.measure, job);
  internal::require_at_least("n_draws", options.n_draws, 1);
  if (!statistics.data || is_standardized(moments)) return {};

  const internal::Counted counted{graph, options.sortability.measure, options.sample.get()};
  const std::vector<double> observed = counted.narrowed(statistics.deviations);
  const Index d = counted.n_nodes();
  const internal::Groups groups(statistics, options.sample ? &options.sample->nodes : nullptr,
                                options.seed, job.stage(0, 0.3));
  // Row i has the share of resample i's rows that each row of a group stands for.
  auto shares = Dense::zeros(options.n_draws, groups.count());
  for (Index draw = 0; draw < options.n_draws; ++draw) {
    internal::Random random(options.seed, internal::Purpose::bootstrap, draw);
    double n_rows = 0;
    for (Index i = 0; i < groups.count(); ++i) {
      const Index group = random.below(groups.count());
      ++shares[draw][group];
      n_rows += groups.sizes[group];
    }
    for (Index i = 0; i < groups.count(); ++i) shares[draw][i] /= n_rows;
  }
  Dense means(options.n_draws, d), squares(options.n_draws, d);
  multiply(shares, groups.sums, means, internal::Update::assign, job.stage(0.3, 0.5));
  multiply(shares, groups.squares, squares, internal::Update::assign, job.stage(0.5, 0.7));
  const auto resampled = [&](Index draw) {
    std::vector<double> deviations = observed;
    for (Index j = 0; j < d; ++j)
      deviations[j] *= std::sqrt(std::max(0.0, squares[draw][j] - means[draw][j] * means[draw][j]));
    return internal::rank_deviations(std::move(deviations), options.sortability.tol);
  };
  return internal::agreements(options.n_draws, resampled, counted, job.stage(0.7, 1));
}

bool is_standardized(const Moments& moments) { return moments.statistics().is_standardized; }

}  // namespace varsort
