// DYNOTEARS (Pamfil et al., 2020): minimise |X - X W - Y A|^2 / 2n + lambda_w |W|_1 + lambda_a
// |A|_1 subject to h(W) = 0, where Y holds the lagged columns. The data are centred. It uses the
// solver of notears.hpp.
#pragma once

#include <optional>
#include <vector>

#include "varsort/lagged_graph.hpp"
#include "varsort/notears.hpp"

namespace varsort {

/// NotearsOptions explains these.
struct DynotearsOptions {
  double lambda_w = 0.1;
  double lambda_a = 0.1;
  Index max_iter = 100;
  double h_tol = 1e-8;
  double rho_max = 1e20;
  double w_threshold = 0;
  std::vector<LaggedEdge> forbidden;
  std::optional<double> time_limit;
};

struct DynotearsResult {
  /// Its edges at lag 0 always form a DAG.
  LaggedGraph graph;
  /// On the nodes of graph.window(). Its weights have a row for each, and a column for each series.
  NotearsResult solution;
};

/// `moments` come from Moments::of_series. With p lags, an evaluation takes O(p^2 d^3).
DynotearsResult dynotears(const Moments& moments, const DynotearsOptions& options = {},
                          const Context& context = {});

}  // namespace varsort
