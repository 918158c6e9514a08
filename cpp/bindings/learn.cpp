#include "convert.hpp"

namespace varsort::bindings {
namespace {

template <auto kRegress>
auto run_sortnregress(const Moments& moments, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  SortnregressOptions options;
  options.order = score_named("order", given["order"]);
  if (!given["scores"].is_none()) options.scores = to_vector(given["scores"].cast<Array<double>>());
  options.selection = choose<Selection>("selection", given["selection"],
                                        {{"adaptive-bic", Selection::adaptive_bic},
                                         {"bic-2021", Selection::bic_2021},
                                         {"ols", Selection::ols}});
  given.read("reverse", options.reverse);
  given.read("threshold", options.threshold);
  given.read("refit", options.refit);
  given.read("full_path", options.full_path);
  given.read("seed", options.seed);
  return run_released(run,
                      [&](const Context& context) { return kRegress(moments, options, context); });
}

LossType loss_named(const py::handle& name) {
  return choose<LossType>(
      "loss_type", name,
      {{"l2", LossType::l2}, {"logistic", LossType::logistic}, {"poisson", LossType::poisson}});
}

std::vector<Edge> edges_of(const py::handle& pairs) {
  const auto rows = pairs.cast<Array<Node>>();
  std::vector<Edge> edges(rows.shape(0));
  for (py::ssize_t i = 0; i < rows.shape(0); ++i) edges[i] = {rows.at(i, 0), rows.at(i, 1)};
  return edges;
}

DagmaResult run_dagma(const Moments& moments, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  DagmaOptions options;
  options.loss_type = loss_named(given["loss_type"]);
  given.read("lambda1", options.lambda1);
  given.read("w_threshold", options.w_threshold);
  given.read("T", options.T);
  given.read("mu_init", options.mu_init);
  given.read("mu_factor", options.mu_factor);
  given.read("s", options.s);
  given.read("warm_iter", options.warm_iter);
  given.read("max_iter", options.max_iter);
  given.read("lr", options.lr);
  given.read("checkpoint", options.checkpoint);
  given.read("beta_1", options.beta_1);
  given.read("beta_2", options.beta_2);
  options.exclude_edges = edges_of(given["exclude_edges"]);
  options.include_edges = edges_of(given["include_edges"]);
  return run_released(run,
                      [&](const Context& context) { return dagma(moments, options, context); });
}

NotearsResult run_notears(const Moments& moments, const py::tuple& run,
                          const py::kwargs& keywords) {
  const Options given(keywords);
  NotearsOptions options;
  options.loss_type = loss_named(given["loss_type"]);
  given.read("lambda1", options.lambda1);
  given.read("max_iter", options.max_iter);
  given.read("h_tol", options.h_tol);
  given.read("rho_max", options.rho_max);
  given.read("w_threshold", options.w_threshold);
  given.read("time_limit", options.time_limit);
  options.forbidden = edges_of(given["forbidden"]);
  options.required = edges_of(given["required"]);
  return run_released(run,
                      [&](const Context& context) { return notears(moments, options, context); });
}

OrderSearchResult run_order_search(const Moments& moments, const py::tuple& run,
                                   const py::kwargs& keywords) {
  const Options given(keywords);
  OrderSearchOptions options;
  given.read("penalty", options.penalty);
  given.read("restarts", options.restarts);
  given.read("time_limit", options.time_limit);
  given.read("seed", options.seed);
  return run_released(
      run, [&](const Context& context) { return order_search(moments, options, context); });
}

const char* stop_reason(const NotearsResult& result) {
  switch (result.stop_reason) {
    case StopReason::converged:
      return "converged";
    case StopReason::max_iter:
      return "max_iter";
    case StopReason::rho_max:
      return "rho_max";
    case StopReason::time_limit:
      return "time_limit";
    case StopReason::stalled:
      break;
  }
  return "stalled";
}

GolemResult run_golem(const Moments& moments, const py::tuple& run, const py::kwargs& keywords) {
  const Options given(keywords);
  GolemOptions options;
  given.read("equal_variances", options.equal_variances);
  given.read("lambda1", options.lambda1);
  given.read("lambda2", options.lambda2);
  given.read("learning_rate", options.learning_rate);
  given.read("n_steps", options.n_steps);
  given.read("w_threshold", options.w_threshold);
  return run_released(run,
                      [&](const Context& context) { return golem(moments, options, context); });
}

GreedySearchResult run_greedy_search(const Moments& moments, const py::tuple& run,
                                     const py::kwargs& keywords) {
  const Options given(keywords);
  GreedySearchOptions options;
  options.score =
      choose<GreedyScore>("score", given["score"],
                          {{"mse", GreedyScore::mse}, {"relative_mse", GreedyScore::relative_mse}});
  given.read("max_edges", options.max_edges);
  given.read("seed", options.seed);
  return run_released(
      run, [&](const Context& context) { return greedy_search(moments, options, context); });
}

py::list triples(const std::vector<Edge>& edges) {
  py::list list;
  for (const Edge& edge : edges) list.append(py::make_tuple(edge.source, edge.target, edge.weight));
  return list;
}

template <class Result>
void bind_regression(py::module_& module, const char* name) {
  py::class_<Result>(module, name, py::module_local())
      .def_readonly("graph", &Result::graph)
      .def_readonly("order", &Result::order)
      .def_readonly("screened", &Result::screened)
      .def_readonly("used_qr", &Result::used_qr);
}

}  // namespace

void bind_learn(py::module_& module) {
  bind_regression<SortnregressResult>(module, "SortnregressResult");
  bind_regression<LaggedSortnregressResult>(module, "LaggedSortnregressResult");
  py::class_<ContinuousResult>(module, "ContinuousResult", py::module_local())
      .def_readonly("graph", &ContinuousResult::graph)
      .def_readonly("h", &ContinuousResult::h)
      .def_readonly("objective", &ContinuousResult::objective)
      .def("take_weights",
           [](ContinuousResult& result) { return to_array(std::exchange(result.weights, {})); })
      .def_property_readonly("dropped_edges", [](const ContinuousResult& result) {
        return triples(result.dropped_edges);
      });
  py::class_<NotearsResult, ContinuousResult>(module, "NotearsResult", py::module_local())
      .def_readonly("n_rounds", &NotearsResult::n_rounds)
      .def_readonly("n_evaluations", &NotearsResult::n_evaluations)
      .def_readonly("rho", &NotearsResult::rho)
      .def_property_readonly("stop_reason", stop_reason);
  py::class_<GolemResult, ContinuousResult>(module, "GolemResult", py::module_local())
      .def_readonly("n_steps", &GolemResult::n_steps)
      .def_readonly("overflowed", &GolemResult::overflowed);
  py::class_<DagmaResult, ContinuousResult>(module, "DagmaResult", py::module_local())
      .def_readonly("n_steps", &DagmaResult::n_steps)
      .def_readonly("overflowed", &DagmaResult::overflowed);
  py::class_<GreedySearchResult>(module, "GreedySearchResult", py::module_local())
      .def_readonly("graph", &GreedySearchResult::graph)
      .def_readonly("used_qr", &GreedySearchResult::used_qr)
      .def_property_readonly("insertions", [](const GreedySearchResult& result) {
        return triples(result.insertions);
      });
  py::class_<OrderSearchResult>(module, "OrderSearchResult", py::module_local())
      .def_readonly("graph", &OrderSearchResult::graph)
      .def_readonly("order", &OrderSearchResult::order)
      .def_readonly("bic", &OrderSearchResult::bic)
      .def_readonly("n_restarts", &OrderSearchResult::n_restarts)
      .def_readonly("converged", &OrderSearchResult::converged);
  module.def("is_screened", is_screened);
  module.def("order_search", run_order_search);
  module.def("sortnregress", run_sortnregress<sortnregress>);
  module.def("lagged_sortnregress", run_sortnregress<lagged_sortnregress>);
  module.def("notears", run_notears);
  module.def("dagma", run_dagma);
  module.def("golem", run_golem);
  module.def("greedy_search", run_greedy_search);
}

}  // namespace varsort::bindings
