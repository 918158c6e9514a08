#include "convert.hpp"

namespace varsort::bindings {
namespace {

Measure measure_named(const py::handle& name) {
  return choose<Measure>("measure", name,
                         {{"path_lengths", Measure::path_lengths},
                          {"all_paths", Measure::all_paths},
                          {"ancestors", Measure::ancestors},
                          {"edges", Measure::edges}});
}

}  // namespace

SortabilityOptions sortability_options(const py::kwargs& keywords) {
  const Options given(keywords);
  SortabilityOptions options;
  options.measure = measure_named(given["measure"]);
  given.read("tol", options.tol);
  return options;
}

namespace {

ResamplingOptions resampling_options(const py::kwargs& keywords) {
  const Options given(keywords);
  ResamplingOptions options;
  options.sortability.measure = measure_named(given["measure"]);
  given.read("n_draws", options.n_draws);
  options.sample = given["sample"].cast<std::shared_ptr<ItemSample>>();
  given.read("seed", options.seed);
  return options;
}

}  // namespace

void bind_sortability(py::module_& module) {
  module.def("sortability", [](const Array<double>& scores, const Graph& graph,
                               const py::tuple& run, const py::kwargs& keywords) {
    const SortabilityOptions options = sortability_options(keywords);
    const std::vector<double> values = to_vector(scores);
    return run_released(
        run, [&](const Context& context) { return sortability(values, graph, options, context); });
  });
  module.def("sortability_by",
             [](const py::handle& name, const Moments& moments, const Graph& graph,
                const py::tuple& run, const py::kwargs& keywords) {
               const Score score = score_named("score", name);
               const SortabilityOptions options = sortability_options(keywords);
               return run_released(run, [&](const Context& context) {
                 return sortability_by(score, moments, graph, options, context);
               });
             });
  py::class_<PermutationTest>(module, "PermutationTest", py::module_local())
      .def_readonly("sortability", &PermutationTest::sortability)
      .def_property_readonly("interval",
                             [](const PermutationTest& test) {
                               return test.interval ? std::optional(std::vector{
                                                          test.interval->low, test.interval->high})
                                                    : std::nullopt;
                             })
      .def_readonly("p_value", &PermutationTest::p_value)
      .def_readonly("least_p_value", &PermutationTest::least_p_value)
      .def_property_readonly("by_chance",
                             [](const PermutationTest& test) { return to_array(test.by_chance); });
  const py::class_<ItemSample, std::shared_ptr<ItemSample>> sample(module, "ItemSample",
                                                                   py::module_local());
  module.def("sample_items", [](const Graph& graph, const py::handle& name, Index count, Seed seed,
                                const py::tuple& run) {
    const Measure measure = measure_named(name);
    return run_released(run, [&](const Context& context) {
      return sample_items(graph, measure, count, seed, context);
    });
  });
  module.def("has_ancestors", has_ancestors);
  py::class_<ResamplingOptions>(module, "ResamplingOptions", py::module_local())
      .def(py::init(&resampling_options));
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
               const Score score = score_named("score", name);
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
  module.def("sort_nodes",
             [](const Moments& moments, const py::handle& name, Seed seed, const py::tuple& run) {
               const Score score = score_named("score", name);
               return to_array(run_released(run, [&](const Context& context) {
                 return sort_nodes(moments, score, seed, context);
               }));
             });
  module.def("sort_by_scores", [](const Array<double>& scores, Seed seed) {
    return to_array(sort_nodes(to_vector(scores), seed));
  });
  module.def("rescaling_factors",
             [](const Moments& moments, const Graph& graph, double varsortability,
                const py::tuple& run, const py::kwargs& keywords) {
               const Options given(keywords);
               RescaleOptions options;
               options.measure = measure_named(given["measure"]);
               given.read("seed", options.seed);
               return to_array(run_released(run, [&](const Context& context) {
                 return rescaling_factors(moments, graph, varsortability, options, context);
               }));
             });
  module.def("varsortability_bounds", [](const Moments& moments, const Graph& graph,
                                         const ResamplingOptions& options, const py::tuple& run) {
    const Range bounds = run_released(run, [&](const Context& context) {
      return options.sample
                 ? varsortability_bounds(moments, graph, *options.sample, context)
                 : varsortability_bounds(moments, graph, options.sortability.measure, context);
    });
    return std::vector{bounds.low, bounds.high};
  });
  module.def("normality_test", [](const Moments& moments, const py::tuple& run) {
    const NormalityTest test =
        run_released(run, [&](const Context& context) { return normality_test(moments, context); });
    return Pair(test.p_skewness, test.p_kurtosis);
  });
  module.def("is_standardized", is_standardized);
  module.def("node_scores", [](const Moments& moments, const py::handle& name, const Graph* graph,
                               const py::tuple& run) {
    const Score score = score_named("score", name);
    return to_array(run_released(
        run, [&](const Context& context) { return node_scores(moments, score, graph, context); }));
  });
}

}  // namespace varsort::bindings
