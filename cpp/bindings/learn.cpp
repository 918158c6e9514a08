#include "convert.hpp"

namespace varsort::bindings {
namespace {

SortnregressResult run_sortnregress(const Moments& moments, const py::handle& order,
                                    const std::optional<Array<double>>& scores, bool reverse,
                                    const py::handle& selection, double threshold, bool refit,
                                    bool full_path, Seed seed, const py::tuple& run) {
  SortnregressOptions options;
  options.order = choose<Order>("order", order,
                                {{"variance", Order::variance},
                                 {"r2", Order::r2},
                                 {"relatives", Order::relatives},
                                 {"random", Order::random}});
  if (scores) options.scores = to_vector(*scores);
  options.reverse = reverse;
  options.selection = choose<Selection>("selection", selection,
                                        {{"adaptive-bic", Selection::adaptive_bic},
                                         {"bic-2021", Selection::bic_2021},
                                         {"ols", Selection::ols}});
  options.threshold = threshold;
  options.refit = refit;
  options.full_path = full_path;
  options.seed = seed;
  return run_released(
      run, [&](const Context& context) { return sortnregress(moments, options, context); });
}

NotearsResult run_notears(const Moments& moments, double lambda1, const py::handle& loss_type,
                          Index max_iter, double h_tol, double rho_max, double w_threshold,
                          const Array<Node>& forbidden, std::optional<double> time_limit,
                          const py::tuple& run) {
  const auto loss = choose<LossType>(
      "loss_type", loss_type,
      {{"l2", LossType::l2}, {"logistic", LossType::logistic}, {"poisson", LossType::poisson}});
  NotearsOptions options{lambda1, loss, max_iter, h_tol, rho_max, w_threshold, {}, time_limit};
  for (py::ssize_t i = 0; i < forbidden.shape(0); ++i)
    options.forbidden.push_back({forbidden.at(i, 0), forbidden.at(i, 1)});
  return run_released(run,
                      [&](const Context& context) { return notears(moments, options, context); });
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

GolemResult run_golem(const Moments& moments, bool equal_variances, std::optional<double> lambda1,
                      double lambda2, double learning_rate, Index n_steps, double w_threshold,
                      const py::tuple& run) {
  const GolemOptions options{equal_variances, lambda1, lambda2,
                             learning_rate,   n_steps, w_threshold};
  return run_released(run,
                      [&](const Context& context) { return golem(moments, options, context); });
}

GreedySearchResult run_greedy_search(const Moments& moments, const py::handle& score,
                                     std::optional<Index> max_edges, Seed seed,
                                     const py::tuple& run) {
  const GreedySearchOptions options{
      choose<GreedyScore>("score", score,
                          {{"mse", GreedyScore::mse}, {"relative_mse", GreedyScore::relative_mse}}),
      max_edges, seed};
  return run_released(
      run, [&](const Context& context) { return greedy_search(moments, options, context); });
}

py::list triples(const std::vector<Edge>& edges) {
  py::list list;
  for (const Edge& edge : edges) list.append(py::make_tuple(edge.source, edge.target, edge.weight));
  return list;
}

}  // namespace

void bind_learn(py::module_& module) {
  py::class_<SortnregressResult>(module, "SortnregressResult", py::module_local())
      .def_readonly("graph", &SortnregressResult::graph)
      .def_readonly("order", &SortnregressResult::order)
      .def_readonly("screened", &SortnregressResult::screened)
      .def_readonly("used_qr", &SortnregressResult::used_qr);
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
  py::class_<GreedySearchResult>(module, "GreedySearchResult", py::module_local())
      .def_readonly("graph", &GreedySearchResult::graph)
      .def_readonly("used_qr", &GreedySearchResult::used_qr)
      .def_property_readonly("insertions", [](const GreedySearchResult& result) {
        return triples(result.insertions);
      });
  module.def("sortnregress", run_sortnregress);
  module.def("notears", run_notears);
  module.def("golem", run_golem);
  module.def("greedy_search", run_greedy_search);
}

}  // namespace varsort::bindings
