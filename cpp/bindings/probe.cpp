// Says which instruction sets the processor has. It binds no classes and holds no copy of the core.
#include <Python.h>

#include <algorithm>

#include "runtime/processor.hpp"

namespace {

PyObject* supported(PyObject* /*module*/, PyObject* /*arguments*/) {
  const int count = std::min(VARSORT_N_BUILT, varsort::internal::count_instruction_sets());
  if (count == 3) return Py_BuildValue("(sss)", "baseline", "avx2", "avx512");
  if (count == 2) return Py_BuildValue("(ss)", "baseline", "avx2");
  return Py_BuildValue("(s)", "baseline");
}

PyMethodDef methods[] = {{"supported", supported, METH_NOARGS, nullptr}, {}};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_probe", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python fixes the name.
PyMODINIT_FUNC PyInit__probe() { return PyModuleDef_Init(&definition); }
