// Says which instruction sets the processor has. It binds no classes and holds no copy of the core.
#include <Python.h>

namespace {

PyObject* supported(PyObject* /*module*/, PyObject* /*arguments*/) {
#ifdef VARSORT_X86
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vl");
  if (avx512) return Py_BuildValue("(sss)", "baseline", "avx2", "avx512");
  if (avx2) return Py_BuildValue("(ss)", "baseline", "avx2");
#endif
  return Py_BuildValue("(s)", "baseline");
}

PyMethodDef methods[] = {{"supported", supported, METH_NOARGS, nullptr}, {}};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_probe", nullptr, 0, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier): Python fixes the name.
PyMODINIT_FUNC PyInit__probe() { return PyModuleDef_Init(&definition); }
