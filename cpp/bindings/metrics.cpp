#include "convert.hpp"

namespace varsort::bindings {

void bind_metrics(py::module_& module) {
  module.def(
      "shd",
      [](const Graph& truth, const Graph& estimate, Index reversal_cost) {
        return shd(truth, estimate, {reversal_cost});
      },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace varsort::bindings
