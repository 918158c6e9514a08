#include <algorithm>
#include <cmath>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "simulate/noise.hpp"
#include "varsort/model.hpp"

namespace varsort {
namespace {

using internal::Job;
using internal::product;

// Each node has a stream for each block of this many rows. Changing it changes users' data.
constexpr Index kBlockRows = 1024;

void draw_noise(const Model& model, Seed seed, Matrix& data, const Job& job) {
  const Index n = data.rows(), n_blocks = internal::divide_up(n, kBlockRows);
  // A task fills a stretch of memory of its own, so that threads fault in different pages.
  const Index step = internal::divide_up(Index{1} << 18, std::min(n, kBlockRows));
  const double cost = 2 * product(n + 32, data.cols());
  internal::parallel_ranges(job, n_blocks * data.cols(), step, cost, [&](Index begin, Index end) {
    for (Index piece = begin; piece < end; ++piece) {
      const Index node = piece / n_blocks, block = piece % n_blocks, row = block * kBlockRows;
      internal::NoiseStream(internal::stream_key(seed, internal::Purpose::noise, node, block))
          .fill(model.noise, model.noise_std[node], &data(row, node),
                std::min(kBlockRows, n - row));
    }
  });
}

bool all_finite(const double* values, Index count) {
  Index n_finite = 0;
  for (Index i = 0; i < count; ++i) n_finite += std::abs(values[i]) < HUGE_VAL;
  return n_finite == count;
}

void add_parents(const Model& model, Matrix& data, const Job& job) {
  const Index n = data.rows();
  const double cost = 0.5 * product(n, model.graph.n_nodes() + model.graph.n_edges());
  internal::run_workers(job, internal::divide_up(n, kBlockRows), cost, [&](internal::Tasks& tasks) {
    for (Index block = 0, n_done = 0; tasks.next(block);) {
      const Index row = block * kBlockRows, count = std::min(kBlockRows, n - row);
      for (const Node node : model.graph.causal_order()) {
        double* values = &data(row, node);
        for (const Link& parent : model.graph.parents(node)) {
          const double* cause = &data(row, parent.node);
          const double weight = parent.weight;
          for (Index i = 0; i < count; ++i) values[i] += weight * cause[i];
        }
        if (!all_finite(values, count)) {
          internal::fail("the values of node ", job.name(node),
                         " overflow: use smaller weights, or a shallower or sparser graph");
        }
        if (++n_done % 64 == 0) tasks.checkpoint();
      }
    }
  });
}

}  // namespace

Matrix Model::sample(Index n_samples, const SampleOptions& options, const Context& context) const {
  require_sample_fits(n_samples, graph.n_nodes());
  const Job job(context);
  Matrix data(n_samples, graph.n_nodes());
  draw_noise(*this, options.seed, data, job.stage(0, 0.7));
  add_parents(*this, data, job.stage(0.7, 1));
  return data;
}

}  // namespace varsort
