// Vector autoregressions: X(t) = X(t) W + sum over lags of X(t - lag) A_lag + noise.
#pragma once

#include <optional>
#include <vector>

#include "varsort/lagged_graph.hpp"
#include "varsort/model.hpp"

namespace varsort {

struct SeriesOptions {
  Index max_lag = 1;
  /// The edges at lag 0. Its seed is not used.
  RandomDagOptions instant;
  /// There are round(this d) lagged edges, uniform among lags and ordered pairs, self included.
  double lagged_edges_per_node = 1;
  /// A weight has a fair sign, and a magnitude from this range, divided by decay^(lag - 1).
  Range weights = {0.3, 0.5};
  double decay = 1.5;
  /// If given, every node also causes itself at lag 1, with a positive weight from this range.
  std::optional<Range> self_weights;
  Noise noise = Noise::gauss;
  Range noise_std = {1, 1};
  Seed seed = 0;
};

struct SeriesSampleOptions {
  Seed seed = 0;
  /// Each number gives an independent series.
  Index series = 0;
  /// The steps from rest that are thrown away. By default, until the start is forgotten to 1e-9.
  std::optional<Index> burn_in;
};

struct SeriesModel {
  /// Its weights are the coefficients. The edges at lag 0 form a DAG.
  LaggedGraph graph;
  Noise noise = Noise::gauss;
  /// One value, or one for each node.
  std::vector<double> noise_std = {1};

  /// n_steps x d values, in O(steps (d + edges)). A longer series starts with a shorter one. Throws
  /// unless the model is stationary, with a spectral radius below about 0.9999.
  Matrix sample(Index n_steps, const SeriesSampleOptions& sampling = {},
                const Context& context = {}) const;
};

/// Draws the weights again until the model is stationary, and throws if 100 draws are not.
SeriesModel random_series_model(Index n_nodes, const SeriesOptions& options = {},
                                const Context& context = {});

}  // namespace varsort
