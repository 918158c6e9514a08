// Structural causal models: X_j = f_j(parents of j) + N_j.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/matrix.hpp"
#include "varsort/random_dag.hpp"

namespace varsort {

/// Each has mean 0 and the standard deviation asked for.
enum class Noise : std::uint8_t { gauss, exponential, gumbel, uniform, laplace };

/// With x the parents' values:
enum class Mechanism : std::uint8_t {
  linear,    ///< x w + N
  mlp,       ///< sigmoid(x W1) w2 + N, with 100 hidden units and no biases
  mim,       ///< tanh(x w1) + cos(x w2) + sin(x w3) + N
  gp,        ///< f(x) + N, with f one draw of a Gaussian process with kernel exp(-|x - x'|^2 / 2)
  gp_add,    ///< The sum of one such draw for each parent, + N
  logistic,  ///< Bernoulli(sigmoid(x w))
  poisson,   ///< Poisson(exp(x w))
};

/// How a node's coefficients and noise are rescaled. docs/reference/simulation.md has the formulas.
enum class Scaling : std::uint8_t {
  raw,
  harmonized,  ///< After Mooij et al. (2020).
  iscm,        ///< Ormaniec et al. (2024). The only one for mlp, mim, gp and gp_add.
  squires,     ///< Squires et al. (2022).
  uumc,        ///< Herman et al. (2025).
  dao,         ///< Andrews and Kummerfeld (2024). Needs d^2 doubles; those above stay sparse.
  /// Anneals the weights as balanced_model does, but keeps the graph. Up to 1,000 nodes.
  balanced,
};

enum class Signs : std::uint8_t { fair, positive, negative };

struct Range {
  double low;
  double high;
};

/// An option that the mechanism or the scaling would ignore must keep its default.
struct ModelOptions {
  Mechanism mechanism = Mechanism::linear;
  /// A weight's magnitude is uniform in this range.
  Range weights = {0.5, 2};
  /// By default fair, but negative for poisson, where fair signs nearly always overflow.
  std::optional<Signs> signs;
  Noise noise = Noise::gauss;
  /// Each node's noise standard deviation is uniform in this range.
  Range noise_std = {1, 1};
  Scaling scaling = Scaling::raw;
  Seed seed = 0;
};

/// Replaces a node's equation by a constant.
struct Intervention {
  Node node;
  double value;
};

struct SampleOptions {
  Seed seed = 0;
  /// Python's `do`.
  std::vector<Intervention> interventions;
};

/// How far a feature of a balanced model's population still follows the edges.
struct Imbalance {
  std::string feature;
  /// The share of edges along which it rises, less the share along which it falls. Differences that
  /// sampling would blur count only in part.
  double value;
};

/// Everything that defines a model, which is a fixed function of its noise. Make one with
/// random_model or linear_model.
struct Model {
  /// A DAG. Its weights are the coefficients of linear, logistic and poisson models, and else 1.
  Graph graph;
  /// Other mechanisms redraw their parameters from these, so that they take no memory.
  ModelOptions options;
  /// After any scaling. Empty for logistic and poisson models.
  std::vector<double> noise_std;
  /// For a non-linear iscm, each f_j is replaced by (f_j - shift_j) factor_j. Otherwise empty.
  std::vector<double> shifts, factors;
  /// If not empty, the share of each noise's variance that has its shape. The rest is Gaussian.
  std::vector<double> noise_shares;
  /// Empty unless the model is balanced.
  std::vector<Imbalance> imbalances;

  /// The largest magnitude among the imbalances.
  double imbalance() const;

  /// n x d draws in O(n (d + edges)), the same everywhere up to rounding. A longer sample starts
  /// with the rows of a shorter one. Throws, naming the node, if values overflow.
  Matrix sample(Index n_samples, const SampleOptions& sampling = {},
                const Context& context = {}) const;
  /// The exact variances of a linear model, in O(d) memory. Throws, naming the node, on overflow.
  std::vector<double> variances(const Context& context = {}) const;
  /// The exact d x d covariance of a linear model, in O(d edges). Throws as variances() does.
  Matrix covariance(const Context& context = {}) const;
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
