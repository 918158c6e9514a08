#include "convert.hpp"

namespace varsort::bindings {
namespace {

SortabilityOptions options_of(const py::handle& measure, double tol) {
  return {choose<Measure>("measure", measure,
                          {{"path_lengths", Measure::path_lengths},
                           {"all_paths", Measure::all_paths},
                           {"ancestors", Measure::ancestors},
                           {"edges", Measure::edges}}),
          tol};
}

Score score_named(const py::handle& name) {
  return choose<Score>("score", name,
                       {{"variance", Score::variance},
                        {"r2", Score::r2},
                        {"cev", Score::cev},
                        {"relatives", Score::relatives}});
}

}  // namespace

void bind_sortability(py::module_& module) {
  module.def("sortability", [](const Array<double>& scores, const Graph& graph,
                               const py::handle& measure, double tol, const py::tuple& run) {
    const SortabilityOptions options = options_of(measure, tol);
    const std::vector<double> values = to_vector(scores);
    return run_released(
        run, [&](const Context& context) { return sortability(values, graph, options, context); });
  });
  module.def("sortability_by",
             [](const py::handle& name, const Moments& moments, const Graph& graph,
                const py::handle& measure, double tol, const py::tuple& run) {
               const Score score = score_named(name);
               const SortabilityOptions options = options_of(measure, tol);
               return run_released(run, [&](const Context& context) {
                 return sortability_by(score, moments, graph, options, context);
               });
             });
  module.def("node_scores", [](const Moments& moments, const py::handle& name, const Graph* graph,
                               const py::tuple& run) {
    const Score score = score_named(name);
    return to_array(run_released(
        run, [&](const Context& context) { return node_scores(moments, score, graph, context); }));
  });
}

}  // namespace varsort::bindings
