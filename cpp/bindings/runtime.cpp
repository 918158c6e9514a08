#include <exception>

#include "convert.hpp"
#include "runtime/system.hpp"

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
  module.def("lead_process_group", internal::lead_process_group, py::arg("lifeline"));
  for (const auto& [name, signal] : {std::pair("is_group_alive", internal::GroupSignal::none),
                                     std::pair("terminate_group", internal::GroupSignal::terminate),
                                     std::pair("kill_group", internal::GroupSignal::kill)}) {
    module.def(
        name,
        [signal = signal](int leader) { return internal::signal_process_group(leader, signal); },
        py::arg("leader"));
  }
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
