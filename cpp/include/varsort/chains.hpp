// Linear chains 0 -> 1 -> ... -> d - 1 with random weights, in the population.
#pragma once

#include <cstdint>

#include "varsort/context.hpp"
#include "varsort/matrix.hpp"
#include "varsort/model.hpp"
#include "varsort/moments.hpp"

namespace varsort::chains {

enum class Scale : std::uint8_t { raw, standardized, harmonized };

enum class Rule : std::uint8_t {
  variance,      ///< The direction with more increasing pairs of variances.
  coefficients,  ///< The one whose neighbour slopes, in magnitude, have more net increasing pairs.
};

struct ChainOptions {
  Range weights = {0.5, 2};
  /// The range of each node's noise standard deviation, or of its variance if that is set.
  Range noise = {1, 1};
  bool noise_is_variance = false;
  Scale scaling = Scale::raw;
  Index n_repetitions = 10000;
  Seed seed = 0;
};

/// E log|w| for |w| uniform in the range. If it is positive, long chains become fully sortable.
double expected_log_weight(Range weights = {0.5, 2});

/// P(sum of log|w| over `path_length` edges >= 0), to 1e-7. The variance rises along those edges
/// with at least this probability.
double rise_bound(Index path_length, Range weights = {0.5, 2});

/// rise_bound averaged over a chain's pairs: a lower bound on its expected varsortability.
double varsortability_bound(Index n_nodes, Range weights = {0.5, 2}, const Context& context = {});

/// The mean varsortability of simulated chains.
double expected_varsortability(Index n_nodes, const ChainOptions& options = {},
                               const Context& context = {});

/// A row for each simulated chain, and a column for each position.
struct Profile {
  Matrix variance;
  /// The share of the variance that the parent explains.
  Matrix signal_to_noise;
};

/// Throws, naming the node, if a variance overflows.
Profile profile(Index n_nodes, const ChainOptions& options = {}, const Context& context = {});

/// For columns that lie along a chain: 1 if the rule says first to last, else -1. A coin for ties.
int orient(const Moments& moments, Rule rule = Rule::variance, Seed seed = 0,
           const Context& context = {});

/// The share of simulated chains that the rule orients correctly, a tie counting half.
double orientation_accuracy(Index n_nodes, Rule rule = Rule::variance,
                            const ChainOptions& options = {}, const Context& context = {});

}  // namespace varsort::chains
