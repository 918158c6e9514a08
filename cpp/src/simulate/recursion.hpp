#pragma once

#include <optional>
#include <vector>

#include "runtime/job.hpp"
#include "varsort/lagged_graph.hpp"

namespace varsort::internal {

// The equations of a vector autoregression. Only the edges on cycles of the summary graph need to
// go step by step. The others add whole columns.
class Recursion {
 public:
  // Throws unless the edges at lag 0 form a DAG.
  Recursion(const LaggedGraph& graph, const Job& job);

  // Turns the noise in `values` into the steps that follow the max_lag rows of `past`, and leaves
  // the last max_lag steps there.
  void advance(Matrix& values, Matrix& past, const Job& job) const;

  struct Memory {
    // After how many steps a disturbance has shrunk to 1e-9, if it does.
    std::optional<Index> n_steps;
    // Otherwise, by what factor it last changed a step: the spectral radius.
    double radius = 0;
  };
  Memory memory(const Job& job) const;

  // max_lag rows of zeros.
  Matrix rest() const;

 private:
  // The edges into one strong component, by the causal order of their targets at lag 0.
  struct Component {
    std::vector<LaggedEdge> from_outside, within;
  };

  Index n_nodes_, max_lag_;
  std::vector<Component> components_;
};

}  // namespace varsort::internal
