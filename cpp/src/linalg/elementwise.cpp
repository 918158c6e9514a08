#include "linalg/elementwise.hpp"

#include <Eigen/Core>

namespace varsort::internal {
namespace {

// Eigen treats the ends of an unaligned array by scalar code, which rounds differently. Fixed-size
// pieces have no such ends, so a value's result never depends on where it is stored.
template <class T, class Function>
void transform(T* values, Index count, const Function& function) {
  for (Index i = 0; i < count; i += kLanesOf<T>) {
    Eigen::Map<Eigen::Array<T, kLanesOf<T>, 1>> piece(values + i);
    function(piece);
  }
}

}  // namespace

[[gnu::flatten]] void exp_in_place(double* values, Index count) {
  transform(values, count, [](auto& piece) { piece = piece.exp(); });
}

[[gnu::flatten]] void exp_in_place(float* values, Index count) {
  transform(values, count, [](auto& piece) { piece = piece.exp(); });
}

[[gnu::flatten]] void log_in_place(double* values, Index count) {
  transform(values, count, [](auto& piece) { piece = piece.log(); });
}

}  // namespace varsort::internal
