#include "convert.hpp"

#include <chrono>
#include <memory>
#include <optional>

namespace varsort::bindings {

namespace {

struct GilHeld {
  GilHeld() {
    acquire_gil_or_sleep([this] { lock.emplace(); });
  }
  std::optional<py::gil_scoped_acquire> lock;
};

}  // namespace

MatrixView view_of(const py::array& array) {
  const auto view = [&](const auto* data) {
    const Index size = array.itemsize();
    return MatrixView(data, array.shape(0), array.shape(1), array.strides(0) / size,
                      array.strides(1) / size);
  };
  if (py::isinstance<py::array_t<double>>(array))
    return view(static_cast<const double*>(array.data()));
  if (py::isinstance<py::array_t<float>>(array))
    return view(static_cast<const float*>(array.data()));
  throw py::type_error("expected an array of float32 or float64");
}

py::array to_array(Matrix matrix) {
  auto owned = std::make_unique<Matrix>(std::move(matrix));
  const py::capsule owner(owned.get(), [](void* held) { delete static_cast<Matrix*>(held); });
  const Matrix* held = owned.release();
  return py::array_t<double, py::array::f_style>({held->rows(), held->cols()}, held->data(), owner);
}

Score score_named(const char* argument, const py::handle& name) {
  return choose<Score>(argument, name,
                       {{"variance", Score::variance},
                        {"r2", Score::r2},
                        {"cev", Score::cev},
                        {"relatives", Score::relatives},
                        {"conditional_variance", Score::conditional_variance},
                        {"precision", Score::precision},
                        {"kurtosis", Score::kurtosis},
                        {"skewness", Score::skewness},
                        {"entropy", Score::entropy},
                        {"blanket", Score::blanket},
                        {"neighbours", Score::neighbours},
                        {"learned", Score::learned},
                        {"curvature", Score::curvature},
                        {"random", Score::random}});
}

py::handle Options::operator[](const char* name) const {
  PyObject *key = nullptr, *value = nullptr;
  for (Py_ssize_t place = 0; PyDict_Next(given_.ptr(), &place, &key, &value);) {
    if (PyUnicode_CompareWithASCIIString(key, name) == 0) return value;
  }
  throw py::type_error(std::string("the option ") + name + " is missing");
}

void Options::read(const char* name, Range& option) const {
  const auto [low, high] = (*this)[name].cast<Pair>();
  option = {low, high};
}

Context make_context(const py::tuple& run) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL can mean waiting for another thread, so it is done only this often.
  static constexpr std::chrono::milliseconds kInterval{50};
  const py::handle progress = run[1], names = run[2];
  Context context;
  context.n_threads = run[0].cast<int>();
  context.poll = [progress, due = Clock::now() + kInterval](double fraction) mutable {
    if (Clock::now() < due) return;
    const GilHeld held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!progress.is_none()) progress(fraction);
    due = Clock::now() + kInterval;
  };
  if (!names.is_none()) {
    context.name = [names](Index node) {
      const GilHeld held;
      return py::repr(names[py::int_(node)]).cast<std::string>();
    };
  }
  return context;
}

}  // namespace varsort::bindings
