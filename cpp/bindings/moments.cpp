#include "convert.hpp"

namespace varsort::bindings {
namespace {

Moments of_data(const py::array& data, const py::tuple& run) {
  const MatrixView view = view_of(data);
  return run_released(run, [&](const Context& context) { return Moments(view, context); });
}

Moments of_covariance(const py::array& matrix, std::optional<Index> n_samples,
                      const py::tuple& run) {
  const MatrixView view = view_of(matrix);
  return run_released(run, [&](const Context& context) {
    return Moments::from_covariance(view, n_samples, context);
  });
}

}  // namespace

void bind_moments(py::module_& module) {
  py::class_<Moments>(module, "Moments", py::module_local())
      .def_property_readonly("n_nodes", &Moments::n_nodes)
      .def_property_readonly("n_samples", &Moments::n_samples)
      .def_property_readonly("max_lag", &Moments::max_lag)
      .def("standard_deviations",
           [](const Moments& moments) { return to_array(moments.standard_deviations()); })
      .def(
          "standardized",
          [](const Moments& moments, const py::tuple& run) {
            return moments.standardized(make_context(run));
          },
          py::keep_alive<0, 1>());
  module.def("has_data", [](const Moments& moments) { return moments.has_data(); });
  module.def("correlations", [](const Moments& moments, const py::tuple& run) {
    return to_array(
        run_released(run, [&](const Context& context) { return moments.correlations(context); }));
  });
  py::class_<ColumnProfile>(module, "ColumnProfile", py::module_local())
      .def_readonly("is_discrete", &ColumnProfile::is_discrete)
      .def_readonly("missing_code", &ColumnProfile::missing_code)
      .def_readonly("n_missing", &ColumnProfile::n_missing);
  module.def("profile_columns", [](const Moments& moments, const py::tuple& run) {
    return run_released(run,
                        [&](const Context& context) { return profile_columns(moments, context); });
  });
  module.def("moments_of_data", of_data, py::keep_alive<0, 1>());
  module.def("moments_of_covariance", of_covariance);
  module.def("standardize", [](const py::array& data, const py::tuple& run) {
    const MatrixView view = view_of(data);
    return to_array(
        run_released(run, [&](const Context& context) { return standardize(view, context); }));
  });
}

}  // namespace varsort::bindings
