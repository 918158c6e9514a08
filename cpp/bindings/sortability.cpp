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
  py::class_<PermutationTest>(module, "PermutationTest", py::module_local())
      .def_readonly("sortability", &PermutationTest::sortability)
      .def_readonly("p_value", &PermutationTest::p_value)
      .def_readonly("least_p_value", &PermutationTest::least_p_value);
  py::class_<ResamplingOptions>(module, "ResamplingOptions", py::module_local())
      .def(py::init([](const py::handle& measure, Index n_draws, Seed seed) {
        return ResamplingOptions{options_of(measure, SortabilityOptions{}.tol), n_draws, seed};
      }));
  module.def("permutation_test", [](const Array<double>& scores, const Graph& graph,
                                    const ResamplingOptions& options, const py::tuple& run) {
    const std::vector<double> values = to_vector(scores);
    return run_released(run, [&](const Context& context) {
      return permutation_test(values, graph, options, context);
    });
  });
  module.def("permutation_test_by",
             [](const py::handle& name, const Moments& moments, const Graph& graph,
                const ResamplingOptions& options, const py::tuple& run) {
               const Score score = score_named(name);
               return run_released(run, [&](const Context& context) {
                 return permutation_test(score, moments, graph, options, context);
               });
             });
  module.def("bootstrap_varsortability",
             [](const Moments& moments, const Graph& graph, const ResamplingOptions& options,
                const py::tuple& run) {
               return to_array(run_released(run, [&](const Context& context) {
                 return bootstrap_varsortability(moments, graph, options, context);
               }));
             });
  module.def("is_standardized", is_standardized);
  module.def("node_scores", [](const Moments& moments, const py::handle& name, const Graph* graph,
                               const py::tuple& run) {
    const Score score = score_named(name);
    return to_array(run_released(
        run, [&](const Context& context) { return node_scores(moments, score, graph, context); }));
  });
}

}  // namespace varsort::bindings
