#include "convert.hpp"

namespace varsort::bindings {
namespace {

using Orders = std::vector<std::vector<Node>>;

py::tuple as_triple(ScoredEstimate& estimate) {
  const py::dict figures = to_dict(estimate.comparison);
  if (estimate.summary) {
    figures["summary_shd"] = estimate.summary->shd;
    figures["summary_f1"] = estimate.summary->f1;
  }
  py::list replicates;
  for (const Comparison& one : estimate.replicates) replicates.append(to_dict(one));
  return py::make_tuple(std::move(estimate.graph), figures, replicates);
}

// For each order, its number of sampled targets and its three estimates, or else its error.
template <class Truth>
py::list play(const Moments& moments, const Truth& truth, const Array<Node>& rows,
              const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  PlayOptions options;
  given.read("threshold", options.threshold);
  given.read("sid", options.sid);
  given.read("n_targets", options.n_targets);
  given.read("extends_sample", options.extends_sample);
  given.read("seed", options.seed);
  Orders orders;
  for (py::ssize_t i = 0; i < rows.shape(0); ++i)
    orders.emplace_back(rows.data(i), rows.data(i) + rows.shape(1));
  std::vector<Play> plays = run_released(run, [&](const Context& context) {
    return play_orders(moments, truth, orders, options, context);
  });
  py::list results;
  for (Play& one : plays) {
    if (!one.error.empty()) {
      results.append(one.error);
      continue;
    }
    results.append(
        py::make_tuple(one.n_targets, py::make_tuple(as_triple(one.whole), as_triple(one.pruned),
                                                     as_triple(one.pruned_standardized))));
  }
  return results;
}

void bind_learned(py::module_& module) {
  module.def("feature_names", feature_names);
  module.def("shipped_weights", shipped_weights);
  module.def("feature_ranks", [](const Moments& moments, const py::tuple& run) {
    return to_array(
        run_released(run, [&](const Context& context) { return feature_ranks(moments, context); }));
  });
  module.def("learned_scores", [](const py::array& ranks, const std::vector<double>& weights) {
    return to_array(learned_scores(view_of(ranks), weights));
  });
  module.def("rank_differences", [](const py::array& ranks, const Graph& graph) {
    return to_array(rank_differences(view_of(ranks), graph));
  });
  module.def("fit_weights", [](const py::array& differences, const std::vector<double>& prior,
                               double penalty, const py::tuple& run) {
    const MatrixView view = view_of(differences);
    return run_released(
        run, [&](const Context& context) { return fit_weights(view, prior, penalty, context); });
  });
}

}  // namespace

void bind_games(py::module_& module) {
  bind_learned(module);
  module.def("play_orders", play<Graph>);
  module.def("play_orders", play<LaggedGraph>);
  module.attr("N_REPLICATES") = kReplicates;
  module.def("random_causal_order", [](const Graph& graph, Seed seed) {
    return to_array(random_causal_order(graph, seed));
  });
  module.def("random_orders", [](Index n_nodes, Index count, Seed seed) {
    py::list orders;
    for (const std::vector<Node>& order : random_orders(n_nodes, count, seed))
      orders.append(to_array(order));
    return orders;
  });
  module.def("edge_dependence",
             [](const Moments& moments, const Graph& graph, Seed seed, const py::tuple& run) {
               return run_released(run, [&](const Context& context) {
                 return edge_dependence(moments, graph, seed, context);
               });
             });
  py::class_<GraphFit>(module, "GraphFit", py::module_local())
      .def_readonly("given", &GraphFit::given)
      .def_readonly("transposed", &GraphFit::transposed)
      .def_readonly("shuffled", &GraphFit::shuffled)
      .def_readonly("complete", &GraphFit::complete);
  module.def(
      "graph_fit", [](const Moments& moments, const Graph& graph, Seed seed, const py::tuple& run) {
        return run_released(
            run, [&](const Context& context) { return graph_fit(moments, graph, seed, context); });
      });
}

}  // namespace varsort::bindings
