// Structural causal models: X_j = f_j(parents of j) + N_j.
#pragma once

#include <cstdint>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/matrix.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// Each has mean 0 and the standard deviation asked for.
enum class Noise : std::uint8_t { gauss, exponential, gumbel, uniform, laplace };

struct Range {
  double low;
  double high;
};

struct ModelOptions {
  /// A weight's magnitude is uniform in this range, and its sign is fair.
  Range weights = {0.5, 2};
  Noise noise = Noise::gauss;
  /// Each node's noise standard deviation is uniform in this range.
  Range noise_std = {1, 1};
  Seed seed = 0;
};

struct SampleOptions {
  Seed seed = 0;
};

/// Everything that defines a model. Make one with random_model or linear_model.
struct Model {
  /// A DAG, whose weights are the coefficients.
  Graph graph;
  Noise noise = Noise::gauss;
  std::vector<double> noise_std;

  /// n x d draws in O(n (d + edges)), the same everywhere up to rounding. A longer sample starts
  /// with the rows of a shorter one. Throws, naming the node, if values overflow.
  Matrix sample(Index n_samples, const SampleOptions& options = {},
                const Context& context = {}) const;
};

/// Draws the weights and noise levels for a DAG. The graph's own weights are not used.
Model random_model(const Graph& graph, const ModelOptions& options = {},
                   const Context& context = {});

/// The linear model with these coefficients. `noise_std` has one value, or one for each node.
Model linear_model(const Graph& weights, Noise noise = Noise::gauss,
                   std::vector<double> noise_std = {1}, const Context& context = {});

/// Throws what Model::sample would for this size, so that no graph is built in vain.
void require_sample_fits(Index n_samples, Index n_nodes);

struct Simulation {
  Matrix data;
  Graph graph;
};

/// random_dag, random_model and sample in one call. The sample takes the model's seed.
Simulation simulate(Index n_nodes, Index n_samples, const RandomDagOptions& graph_options = {},
                    const ModelOptions& model_options = {}, const Context& context = {});

}  // namespace varsort
