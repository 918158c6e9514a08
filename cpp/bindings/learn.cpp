#include "convert.hpp"

namespace varsort::bindings {
namespace {

SortnregressResult run_sortnregress(const Moments& moments, const py::handle& order,
                                    const std::optional<Array<double>>& scores, bool reverse,
                                    const py::handle& selection, double threshold, bool refit,
                                    bool full_path, Seed seed, const py::tuple& run) {
  SortnregressOptions options;
  options.order =
      choose<Order>("order", order, {{"variance", Order::variance}, {"random", Order::random}});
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

}  // namespace

void bind_learn(py::module_& module) {
  py::class_<SortnregressResult>(module, "SortnregressResult", py::module_local())
      .def_readonly("graph", &SortnregressResult::graph)
      .def_readonly("order", &SortnregressResult::order)
      .def_readonly("screened", &SortnregressResult::screened)
      .def_readonly("used_qr", &SortnregressResult::used_qr);
  module.def("sortnregress", run_sortnregress);
}

}  // namespace varsort::bindings
