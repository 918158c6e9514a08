#include "convert.hpp"

namespace varsort::bindings {

py::dict to_dict(const Comparison& found) {
  return py::dict(py::arg("shd") = found.shd, py::arg("shd_cpdag") = found.shd_cpdag,
                  py::arg("sid") = found.sid, py::arg("precision") = found.precision,
                  py::arg("recall") = found.recall, py::arg("f1") = found.f1,
                  py::arg("skeleton_precision") = found.skeleton_precision,
                  py::arg("skeleton_recall") = found.skeleton_recall,
                  py::arg("skeleton_f1") = found.skeleton_f1,
                  py::arg("precision_cpdag") = found.precision_cpdag,
                  py::arg("recall_cpdag") = found.recall_cpdag,
                  py::arg("f1_cpdag") = found.f1_cpdag, py::arg("auroc") = found.auroc,
                  py::arg("auprc") = found.auprc, py::arg("n_true_edges") = found.n_true_edges,
                  py::arg("n_estimated_edges") = found.n_estimated_edges,
                  py::arg("n_extra") = found.n_extra, py::arg("n_missing") = found.n_missing,
                  py::arg("n_misoriented") = found.n_misoriented);
}

py::dict to_whole_dict(const Comparison& comparison) {
  py::dict figures = to_dict(comparison);
  figures["parent_aid"] = comparison.parent_aid;
  figures["ancestor_aid"] = comparison.ancestor_aid;
  figures["n_right_by_chance"] = comparison.n_right_by_chance;
  figures["p_skeleton"] = comparison.p_skeleton;
  return figures;
}

namespace {

template <auto kAid>
Index bound_aid(const Graph& truth, const Graph& estimate, bool of_classes, const py::tuple& run) {
  return run_released(
      run, [&](const Context& context) { return kAid(truth, estimate, {of_classes}, context); });
}

py::dict compared(const Graph& truth, const Graph& estimate, const py::tuple& run) {
  return to_whole_dict(
      run_released(run, [&](const Context& context) { return compare(truth, estimate, context); }));
}

}  // namespace

void bind_metrics(py::module_& module) {
  module.def("parent_aid", bound_aid<parent_aid>);
  module.def("ancestor_aid", bound_aid<ancestor_aid>);
  module.def("oset_aid", bound_aid<oset_aid>);
  module.def("shd", [](const Graph& truth, const Graph& estimate, const py::tuple& run,
                       const py::kwargs& keywords) {
    const Options given(keywords);
    ShdOptions options;
    given.read("reversal_cost", options.reversal_cost);
    given.read("cpdag", options.cpdag);
    return run_released(
        run, [&](const Context& context) { return shd(truth, estimate, options, context); });
  });
  module.def("sid", [](const Graph& truth, const Graph& estimate, const py::tuple& run) {
    return run_released(run, [&](const Context& context) { return sid(truth, estimate, context); });
  });
  module.def("cpdag", [](const Graph& dag, const py::tuple& run) {
    return run_released(run, [&](const Context& context) { return cpdag(dag, context); });
  });
  module.def("compare", compared);
  module.def("compare_edges", [](const Graph& truth, const Graph& estimate, const py::tuple& run) {
    return to_dict(run_released(
        run, [&](const Context& context) { return compare_edges(truth, estimate, context); }));
  });
}

}  // namespace varsort::bindings
