// The entry point, compiled once for each instruction set under the name VARSORT_MODULE.
#include <pybind11/pybind11.h>

namespace varsort::bindings {
void bind_all(pybind11::module_& module);
}

PYBIND11_MODULE(VARSORT_MODULE, module) { varsort::bindings::bind_all(module); }
