#include "simulate/sample.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "moments/column_summary.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "simulate/distributions.hpp"
#include "simulate/mechanisms.hpp"
#include "simulate/noise.hpp"
#include "simulate/population.hpp"

namespace varsort {
namespace internal {
namespace {

// Each node has a stream for each block of this many rows. Changing it changes users' data.
constexpr Index kBlockRows = 1024;

void mix_noises(const Model& model, Index node, NoiseStream& shaped, NoiseStream& gaussian,
                double* out, Index count) {
  const double level = model.noise_std[node], share = model.noise_shares[node];
  double rest[kBlockRows];
  shaped.fill(model.options.noise, level * std::sqrt(share), out, count);
  gaussian.fill(Noise::gauss, level * std::sqrt(1 - share), rest, count);
  for (Index i = 0; i < count; ++i) out[i] += rest[i];
}

// Nodes without additive noise get uniform numbers.
void draw_noise(const Model& model, Seed seed, Purpose purpose, Matrix& data, const Job& job) {
  const Index n = data.rows(), n_blocks = divide_up(n, kBlockRows);
  // A task fills a stretch of memory of its own, so that threads fault in different pages.
  const Index step = divide_up(Index{1} << 18, std::min(n, kBlockRows));
  parallel_ranges(
      job, n_blocks * data.cols(), step, 2 * product(n + 32, data.cols()),
      [&](Index begin, Index end) {
        for (Index piece = begin; piece < end; ++piece) {
          const Index node = piece / n_blocks, block = piece % n_blocks, row = block * kBlockRows;
          const Index count = std::min(kBlockRows, n - row);
          NoiseStream stream(stream_key(seed, purpose, node, block));
          if (!model.noise_shares.empty()) {
            NoiseStream gaussian(stream_key(seed, Purpose::gaussian_part, node, block));
            mix_noises(model, node, stream, gaussian, &data(row, node), count);
          } else if (has_additive_noise(model.options.mechanism)) {
            stream.fill(model.options.noise, model.noise_std[node], &data(row, node), count);
          } else {
            double uniforms[kBlockRows];
            stream.uniforms(uniforms, round_up(count, NoiseStream::kGroup));
            std::copy_n(uniforms, count, &data(row, node));
          }
        }
      });
}

// Turns a node's noise, in some rows, into its values.
void solve_node(const Model& model, Equations& equations, Node node, Matrix& data, Index row,
                Index count) {
  double* values = &data(row, node);
  const Mechanism mechanism = model.options.mechanism;
  if (mechanism == Mechanism::linear) {
    for (const Link& parent : model.graph.parents(node)) {
      const double* cause = &data(row, parent.node);
      const double weight = parent.weight;
      for (Index i = 0; i < count; ++i) values[i] += weight * cause[i];
    }
    return;
  }
  const double* signal = equations.evaluate(node, data, row, count);
  if (mechanism == Mechanism::logistic) {
    for (Index i = 0; i < count; ++i)
      values[i] = std::isnan(signal[i]) ? signal[i] : values[i] < signal[i];
  } else if (mechanism == Mechanism::poisson) {
    for (Index i = 0; i < count; ++i) values[i] = poisson_from_uniform(values[i], signal[i]);
  } else {
    const double shift = model.shifts.empty() ? 0 : model.shifts[node];
    const double factor = model.factors.empty() ? 1 : model.factors[node];
    for (Index i = 0; i < count; ++i) values[i] += (signal[i] - shift) * factor;
  }
}

// NaN for a node that keeps its equation. Empty if all do.
std::vector<double> forced_values(const std::vector<Intervention>& interventions, Index d,
                                  const Job& job) {
  std::vector<double> forced(interventions.empty() ? 0 : d, NAN);
  for (const auto [node, value] : interventions) {
    if (node < 0 || node >= d) fail("do names node ", node, ", but the model has ", d, " nodes");
    if (!std::isfinite(value))
      fail("do must give finite values, got ", value, " for node ", job.name(node));
    forced[node] = value;
  }
  return forced;
}

double nanoseconds_per_value(Mechanism mechanism) {
  if (mechanism == Mechanism::linear) return 0.5;
  return has_coefficients(mechanism) || mechanism == Mechanism::mim ? 2 : 50;
}

void solve_equations(const Model& model, const std::vector<double>& forced, Matrix& data,
                     const Job& job) {
  const Index n = data.rows();
  const Index step =
      model.options.mechanism == Mechanism::linear ? kBlockRows : Equations::kMostRows;
  const double cost = nanoseconds_per_value(model.options.mechanism) *
                      product(n, model.graph.n_nodes() + model.graph.n_edges());
  run_workers(job, divide_up(n, step), cost, [&](Tasks& tasks) {
    Equations equations(model);
    for (Index block = 0, n_done = 0; tasks.next(block);) {
      const Index row = block * step, count = std::min(step, n - row);
      for (const Node node : model.graph.causal_order()) {
        if (forced.empty() || std::isnan(forced[node])) {
          solve_node(model, equations, node, data, row, count);
        } else {
          std::fill_n(&data(row, node), count, forced[node]);
        }
        if (!all_finite(&data(row, node), count)) fail_overflow(node, job);
        if (++n_done % 64 == 0) tasks.checkpoint();
      }
    }
  });
}

}  // namespace

void standardize_internally(Model& model, const Job& job) {
  const Index d = model.graph.n_nodes();
  const Index n = std::clamp<Index>((Index{1} << 25) / (d + 1), 1024, 16384);
  Matrix pilot(n, d), signal(n, 1);
  draw_noise(model, model.options.seed, Purpose::pilot, pilot, job.stage(0, 0));
  model.shifts.resize(d);
  model.factors.resize(d);
  Index n_done = 0;
  for (const Node node : model.graph.causal_order()) {
    const Job stage = job.stage(fraction(n_done, d), fraction(n_done + 1, d));
    const double cost = nanoseconds_per_value(model.options.mechanism) *
                        product(n, model.graph.parents(node).size());
    run_workers(stage, divide_up(n, Equations::kMostRows), cost, [&](Tasks& tasks) {
      Equations equations(model);
      for (Index block = 0; tasks.next(block);) {
        const Index row = block * Equations::kMostRows,
                    count = std::min(Equations::kMostRows, n - row);
        std::copy_n(equations.evaluate(node, pilot, row, count), count, &signal(row, 0));
      }
    });
    if (!all_finite(signal.data(), n)) fail_overflow(node, job);
    // The noise is independent, and its variance is known exactly.
    const ColumnSummary summary = summarize_columns(signal, stage.stage(1, 1));
    const double shift = model.shifts[node] = summary.means[0];
    const double factor = model.factors[node] =
        1 / std::hypot(summary.deviations[0], model.noise_std[node]);
    model.noise_std[node] *= factor;
    for (Index i = 0; i < n; ++i) pilot(i, node) = (pilot(i, node) + signal(i, 0) - shift) * factor;
    ++n_done;
  }
}

}  // namespace internal

Matrix Model::sample(Index n_samples, const SampleOptions& sampling, const Context& context) const {
  require_sample_fits(n_samples, graph.n_nodes());
  if (!noise_shares.empty() && noise_shares.size() != noise_std.size())
    internal::fail("noise_shares must be empty, or have one value for each node");
  const internal::Job job(context);
  const std::vector<double> forced =
      internal::forced_values(sampling.interventions, graph.n_nodes(), job);
  Matrix data(n_samples, graph.n_nodes());
  const double split = 1 / (1 + internal::nanoseconds_per_value(options.mechanism));
  internal::draw_noise(*this, sampling.seed, internal::Purpose::noise, data, job.stage(0, split));
  internal::solve_equations(*this, forced, data, job.stage(split, 1));
  return data;
}

}  // namespace varsort
