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

}  // namespace

void bind_sortability(py::module_& module) {
  module.def("sortability", [](const Array<double>& scores, const Graph& graph,
                               const py::handle& measure, double tol, const py::tuple& run) {
    const SortabilityOptions options = options_of(measure, tol);
    const std::vector<double> values = to_vector(scores);
    return run_released(
        run, [&](const Context& context) { return sortability(values, graph, options, context); });
  });
  module.def("varsortability", [](const Moments& moments, const Graph& graph,
                                  const py::handle& measure, double tol, const py::tuple& run) {
    const SortabilityOptions options = options_of(measure, tol);
    return run_released(run, [&](const Context& context) {
      return varsortability(moments, graph, options, context);
    });
  });
}

}  // namespace varsort::bindings
