#include "convert.hpp"

namespace varsort::bindings {
namespace {

std::vector<LaggedEdge> lagged_edges(const Array<Node>& sources, const Array<Node>& targets,
                                     const Array<Index>& lags, const Array<double>& weights,
                                     const Array<bool>& undirected) {
  std::vector<LaggedEdge> edges;
  edges.reserve(sources.size());
  for (py::ssize_t i = 0; i < sources.size(); ++i)
    edges.push_back({sources.at(i), targets.at(i), lags.at(i), weights.at(i), undirected.at(i)});
  return edges;
}

// Without a `max_lag`, it is a summary graph and the lags are ignored.
LaggedGraph from_edges(Index n_nodes, std::optional<Index> max_lag, const Array<Node>& sources,
                       const Array<Node>& targets, const Array<Index>& lags,
                       const Array<double>& weights, const Array<bool>& undirected,
                       const py::tuple& run) {
  const std::vector<LaggedEdge> edges = lagged_edges(sources, targets, lags, weights, undirected);
  if (max_lag) return LaggedGraph(n_nodes, *max_lag, edges, make_context(run));
  std::vector<Edge> plain;
  plain.reserve(edges.size());
  for (const LaggedEdge& edge : edges)
    plain.push_back({edge.source, edge.target, edge.weight, edge.undirected});
  return LaggedGraph::from_summary(n_nodes, plain, make_context(run));
}

py::tuple edge_arrays(const LaggedGraph& graph) {
  const std::vector<LaggedEdge> edges = graph.edges();
  return py::make_tuple(field(edges, &LaggedEdge::source), field(edges, &LaggedEdge::target),
                        field(edges, &LaggedEdge::lag), field(edges, &LaggedEdge::weight),
                        field(edges, &LaggedEdge::undirected));
}

Lags lags_named(const py::handle& name) {
  return choose<Lags>("lags", name,
                      {{"all", Lags::all}, {"instant", Lags::instant}, {"lagged", Lags::lagged}});
}

// The figures of all edges or None, of each lag, and of the summary graphs.
py::tuple compared(const LaggedGraph& truth, const LaggedGraph& estimate, const py::tuple& run) {
  const LaggedComparison found =
      run_released(run, [&](const Context& context) { return compare(truth, estimate, context); });
  py::list by_lag;
  for (const Comparison& one : found.by_lag) by_lag.append(to_dict(one));
  const py::object edges = found.edges ? py::object(to_whole_dict(*found.edges)) : py::none();
  return py::make_tuple(edges, by_lag, to_whole_dict(found.summary));
}

py::tuple draw_model(Index n_nodes, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  SeriesOptions options;
  options.instant.kind = kind_named(given["kind"]);
  given.read("edges_per_node", options.instant.edges_per_node);
  given.read("max_lag", options.max_lag);
  given.read("lagged_edges_per_node", options.lagged_edges_per_node);
  given.read("weights", options.weights);
  given.read("decay", options.decay);
  if (!given["self_weights"].is_none()) given.read("self_weights", options.self_weights.emplace());
  given.read("noise_std", options.noise_std);
  given.read("seed", options.seed);
  SeriesModel model = run_released(
      run, [&](const Context& context) { return random_series_model(n_nodes, options, context); });
  return py::make_tuple(std::move(model.graph), to_array(model.noise_std));
}

py::array sample(const LaggedGraph& graph, Index n_steps, const py::tuple& run,
                 const py::kwargs& keywords) {
  const Options given(keywords);
  const SeriesModel model{graph, noise_named(given["noise"]),
                          to_vector(given["noise_std"].cast<Array<double>>())};
  SeriesSampleOptions options;
  given.read("seed", options.seed);
  given.read("series", options.series);
  given.read("burn_in", options.burn_in);
  return to_array(run_released(
      run, [&](const Context& context) { return model.sample(n_steps, options, context); }));
}

Moments moments_of_series(const py::array& data, Index max_lag, const std::vector<Index>& lengths,
                          const py::tuple& run) {
  const MatrixView view = view_of(data);
  return run_released(run, [&](const Context& context) {
    return Moments::of_series(view, max_lag, lengths, context);
  });
}

py::tuple run_dynotears(const Moments& moments, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  DynotearsOptions options;
  given.read("lambda_w", options.lambda_w);
  given.read("lambda_a", options.lambda_a);
  given.read("max_iter", options.max_iter);
  given.read("h_tol", options.h_tol);
  given.read("rho_max", options.rho_max);
  given.read("w_threshold", options.w_threshold);
  given.read("time_limit", options.time_limit);
  const auto forbidden = given["forbidden"].cast<Array<Node>>();
  for (py::ssize_t i = 0; i < forbidden.shape(0); ++i)
    options.forbidden.push_back({forbidden.at(i, 0), forbidden.at(i, 1), forbidden.at(i, 2)});
  DynotearsResult result = run_released(
      run, [&](const Context& context) { return dynotears(moments, options, context); });
  return py::make_tuple(std::move(result.graph), std::move(result.solution));
}

}  // namespace

void bind_series(py::module_& module) {
  py::class_<LaggedGraph>(module, "LaggedGraph", py::module_local())
      .def_property_readonly("n_nodes", &LaggedGraph::n_nodes)
      .def_property_readonly("n_edges", &LaggedGraph::n_edges)
      .def_property_readonly("max_lag",
                             [](const LaggedGraph& graph) {
                               return graph.has_lags() ? std::optional(graph.max_lag())
                                                       : std::nullopt;
                             })
      .def("edge_arrays", edge_arrays)
      .def("summary", [](const LaggedGraph& graph,
                         const py::handle& lags) { return graph.summary(lags_named(lags)); })
      .def("unroll", &LaggedGraph::unroll)
      .def("relabelled", [](const LaggedGraph& graph, const Array<Node>& label, Index n_nodes) {
        return graph.relabelled(to_vector(label), n_nodes);
      });
  module.def("lagged_graph", from_edges);
  module.def("compare_lagged", compared);
  module.def("lagged_cpdag", [](const LaggedGraph& graph, const py::tuple& run) {
    return run_released(run, [&](const Context& context) { return cpdag(graph, context); });
  });
  module.def("random_series_model", draw_model);
  module.def("sample_series", sample);
  module.def("moments_of_series", moments_of_series, py::keep_alive<0, 1>());
  module.def("autocorrelations", [](const Moments& moments, const py::tuple& run) {
    return to_array(run_released(
        run, [&](const Context& context) { return moments.autocorrelations(context); }));
  });
  module.def("lagged_sortability",
             [](const py::handle& name, const Moments& moments, const LaggedGraph& graph,
                const py::handle& lags, const py::tuple& run, const py::kwargs& keywords) {
               const Score score = score_named("score", name);
               const Lags chosen = lags_named(lags);
               const SortabilityOptions options = sortability_options(keywords);
               return run_released(run, [&](const Context& context) {
                 return sortability_by(score, moments, graph, chosen, options, context);
               });
             });
  module.def("dynotears", run_dynotears);
}

}  // namespace varsort::bindings
