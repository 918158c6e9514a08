// A seed gives the same graph and weights on every platform, and in every release. The digests are
// those of x86-64 Linux.
#include <doctest/doctest.h>

#include <cmath>

#include "runtime/random.hpp"
#include "runtime/simd.hpp"
#include "varsort/varsort.hpp"

using namespace varsort;

namespace {

std::uint64_t with(std::uint64_t digest, Index value) {
  return internal::mix(digest + internal::kGoldenGamma + static_cast<std::uint64_t>(value));
}

// With a unit, weights are rounded to it first. Without one, every bit counts.
std::uint64_t digest_of(const Graph& graph, double unit = 0) {
  std::uint64_t digest = 0;
  for (const Edge& edge : graph.edges()) {
    const Index weight =
        unit > 0 ? std::llround(edge.weight / unit) : internal::bit_cast<Index>(edge.weight);
    digest = with(with(with(digest, edge.source), edge.target), weight);
  }
  return digest;
}

}  // namespace

TEST_CASE("a seed gives the same graphs and weights everywhere") {
  std::uint64_t digest = 0;
  for (const GraphKind kind :
       {GraphKind::er, GraphKind::sf, GraphKind::sf_out, GraphKind::chain, GraphKind::unrolled}) {
    for (const Index d : {12, 100, 5000}) {
      ModelOptions options;
      options.seed = d;
      const Model model = random_model(random_dag(d, {2, kind, 7}), options);
      digest = with(digest, static_cast<Index>(digest_of(model.graph)));
    }
  }
  CHECK(digest == 5712084056138864910U);
}

TEST_CASE("a seed gives the same balanced model everywhere") {
  std::uint64_t digest = 0;
  for (const Noise noise : {Noise::gauss, Noise::gumbel}) {
    for (const Seed seed : {0, 1, 2}) {
      const Model model = balanced_model(20, {2, noise, 1000, seed});
      digest = with(digest, static_cast<Index>(digest_of(model.graph)));
    }
  }
  CHECK(digest == 12979938839901272950U);
}

// These go through the system's logarithm or through vectors, which may round differently.
TEST_CASE("a seed gives the same scaled weights and data everywhere, to six decimals") {
  std::uint64_t digest = 0;
  for (const Scaling scaling :
       {Scaling::harmonized, Scaling::iscm, Scaling::squires, Scaling::uumc, Scaling::dao}) {
    for (const Noise noise : {Noise::gauss, Noise::gumbel}) {
      ModelOptions options;
      options.scaling = scaling;
      options.noise = noise;
      const Simulation drawn = simulate(30, 50, {}, options);
      digest = with(digest, static_cast<Index>(digest_of(drawn.graph, 1e-6)));
      for (Index j = 0; j < 30; ++j) digest = with(digest, std::llround(1e6 * drawn.data(49, j)));
    }
  }
  const Matrix series = random_series_model(10).sample(20);
  for (Index j = 0; j < 10; ++j) digest = with(digest, std::llround(1e6 * series(19, j)));
  CHECK(digest == 11498392550446033132U);
}
