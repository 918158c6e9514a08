// Conversions between Python objects and the core's types.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <initializer_list>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "varsort/varsort.hpp"

namespace varsort::bindings {

namespace py = pybind11;

using Pair = std::pair<double, double>;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

// `array` is two-dimensional, aligned, and of float32 or float64.
MatrixView view_of(const py::array& array);
// Hands the matrix's memory to NumPy.
py::array to_array(Matrix matrix);

// The figures that a play has too, and all of them.
py::dict to_dict(const Comparison& comparison);
py::dict to_whole_dict(const Comparison& comparison);

template <class T>
py::array_t<T> to_array(const std::vector<T>& values) {
  return py::array_t<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

template <class Item, class T>
py::array_t<T> field(const std::vector<Item>& items, T Item::* member) {
  py::array_t<T> values(static_cast<py::ssize_t>(items.size()));
  T* out = values.mutable_data();
  for (const Item& item : items) *out++ = item.*member;
  return values;
}

template <class T>
std::vector<T> to_vector(const Array<T>& values) {
  return {values.data(), values.data() + values.size()};
}

// `run` is (n_threads, progress or None, names or None), and must outlive the context.
// The context also turns Ctrl-C into KeyboardInterrupt.
Context make_context(const py::tuple& run);

// Python ends a daemon thread that asks for the GIL during shutdown by unwinding it, which would
// abort the process from inside C++. Such a thread sleeps instead, as Python 3.14's do.
template <class Acquire>
void acquire_gil_or_sleep(const Acquire& acquire) noexcept {
  try {
    acquire();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class GilReleased {
 public:
  GilReleased() : state_(PyEval_SaveThread()) {}
  ~GilReleased() {
    acquire_gil_or_sleep([this] { PyEval_RestoreThread(state_); });
  }
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;

 private:
  PyThreadState* state_;
};

// Calls function(context) without the GIL.
template <class Function>
auto run_released(const py::tuple& run, const Function& function) {
  const Context context = make_context(run);
  const GilReleased released;
  return function(context);
}

template <class Enum>
Enum choose(const char* argument, const py::handle& given,
            std::initializer_list<std::pair<const char*, Enum>> choices) {
  const bool is_text = py::isinstance<py::str>(given);
  const std::string text = is_text ? given.cast<std::string>() : "";
  for (const auto& [name, value] : choices) {
    if (text == name) return value;
  }
  std::string message = std::string(argument) + " must be one of ";
  for (const auto& choice : choices) message += std::string("'") + choice.first + "', ";
  message += "but got " + py::repr(given).cast<std::string>();
  if (is_text) throw py::value_error(message);
  throw py::type_error(message);
}

// The one place where scores get their names.
Score score_named(const char* argument, const py::handle& name);
Noise noise_named(const py::handle& name);
SortabilityOptions sortability_options(const py::kwargs& keywords);
GraphKind kind_named(const py::handle& name);

// A function's keyword arguments. pybind11's own matching of names takes as long as a small call.
class Options {
 public:
  explicit Options(const py::kwargs& given) : given_(given) {}

  py::handle operator[](const char* name) const;

  template <class T>
  void read(const char* name, T& option) const {
    option = (*this)[name].cast<T>();
  }
  void read(const char* name, Range& option) const;

 private:
  py::handle given_;
};

void bind_chains(py::module_& module);
void bind_games(py::module_& module);
void bind_graph(py::module_& module);
void bind_moments(py::module_& module);
void bind_simulate(py::module_& module);
void bind_sortability(py::module_& module);
void bind_learn(py::module_& module);
void bind_series(py::module_& module);
void bind_metrics(py::module_& module);

}  // namespace varsort::bindings
