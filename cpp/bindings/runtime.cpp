#include <exception>

#include "convert.hpp"

namespace varsort::bindings {

void bind_all(py::module_& module) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
  py::register_local_exception_translator([](std::exception_ptr error) {
    try {
      if (error) std::rethrow_exception(error);
    } catch (const OutOfMemory& refusal) {
      py::set_error(PyExc_MemoryError, refusal.what());
    }
  });
  module.def("instruction_set", instruction_set);
  module.def("usable_processors", usable_processors);
  module.def("default_thread_count", default_thread_count);
  bind_graph(module);
  bind_moments(module);
  bind_simulate(module);
  bind_sortability(module);
  bind_learn(module);
  bind_metrics(module);
  bind_series(module);
  bind_games(module);
  bind_chains(module);
}

}  // namespace varsort::bindings
