#include "metrics/target_sample.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

using namespace varsort;

TEST_CASE("the jackknife comes near the real error of a sampled SHD, in small and large samples") {
  constexpr Index kNodes = 400, kClique = 40, kReplicates = 32;
  std::vector<Edge> edges;
  for (Node target = 0; target < kNodes; ++target) {
    for (Node source = target - target % kClique; source < target; ++source)
      edges.push_back({source, target});
  }
  const Graph truth(kNodes, edges), empty(kNodes);

  for (const Index count : {64, 200, 320}) {
    double real = 0, estimated = 0;
    for (Seed seed = 0; seed < 200; ++seed) {
      const auto figures = internal::TargetSample(truth, seed).estimate(empty, count, kReplicates);
      const auto shd = [&](Index i) { return static_cast<double>(figures[i].shd); };
      real += std::pow(shd(0) - static_cast<double>(truth.n_edges()), 2);
      for (Index i = 1; i <= kReplicates; ++i)
        estimated += std::pow(shd(i) - shd(0), 2) * (kReplicates - 1) / kReplicates;
    }
    CAPTURE(count);
    // Where few targets are left to chance, the jackknife runs low by about a seventh.
    CHECK(std::abs(std::sqrt(estimated / real) - 1) < (count < 300 ? 0.15 : 0.2));
  }
}
