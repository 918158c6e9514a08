#include "convert.hpp"

namespace varsort::bindings {
namespace {

using chains::ChainOptions;

Range range_of(Pair ends) { return {ends.first, ends.second}; }

ChainOptions make_options(const py::kwargs& keywords) {
  using chains::Scale;
  const Options given(keywords);
  ChainOptions options;
  options.scaling = choose<Scale>("scaling", given["scaling"],
                                  {{"raw", Scale::raw},
                                   {"standardized", Scale::standardized},
                                   {"harmonized", Scale::harmonized}});
  given.read("weights", options.weights);
  given.read("noise", options.noise);
  given.read("noise_is_variance", options.noise_is_variance);
  given.read("n_repetitions", options.n_repetitions);
  given.read("seed", options.seed);
  return options;
}

chains::Rule rule_named(const py::handle& name) {
  return choose<chains::Rule>(
      "rule", name,
      {{"variance", chains::Rule::variance}, {"coefficients", chains::Rule::coefficients}});
}

}  // namespace

void bind_chains(py::module_& module) {
  py::class_<ChainOptions>(module, "ChainOptions", py::module_local()).def(py::init(&make_options));
  module.def("expected_log_weight",
             [](Pair weights) { return chains::expected_log_weight(range_of(weights)); });
  module.def("rise_bound", [](Index length, Pair weights) {
    return chains::rise_bound(length, range_of(weights));
  });
  module.def("varsortability_bound", [](Index n_nodes, Pair weights, const py::tuple& run) {
    return run_released(run, [&](const Context& context) {
      return chains::varsortability_bound(n_nodes, range_of(weights), context);
    });
  });
  module.def("expected_varsortability",
             [](Index n_nodes, const ChainOptions& options, const py::tuple& run) {
               return run_released(run, [&](const Context& context) {
                 return chains::expected_varsortability(n_nodes, options, context);
               });
             });
  module.def("profile", [](Index n_nodes, const ChainOptions& options, const py::tuple& run) {
    chains::Profile found = run_released(
        run, [&](const Context& context) { return chains::profile(n_nodes, options, context); });
    return py::make_tuple(to_array(std::move(found.variance)),
                          to_array(std::move(found.signal_to_noise)));
  });
  module.def("orient",
             [](const Moments& moments, const py::handle& name, Seed seed, const py::tuple& run) {
               const chains::Rule rule = rule_named(name);
               return run_released(run, [&](const Context& context) {
                 return chains::orient(moments, rule, seed, context);
               });
             });
  module.def("orientation_accuracy", [](Index n_nodes, const py::handle& name,
                                        const ChainOptions& options, const py::tuple& run) {
    const chains::Rule rule = rule_named(name);
    return run_released(run, [&](const Context& context) {
      return chains::orientation_accuracy(n_nodes, rule, options, context);
    });
  });
}

}  // namespace varsort::bindings
