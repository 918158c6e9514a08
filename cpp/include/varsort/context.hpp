// How a call runs, and how it fails. Bad input throws std::invalid_argument.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "varsort/matrix.hpp"

namespace varsort {

/// The last argument of every call that can take long. It never changes a result.
struct Context {
  /// At most this many threads. 0 means default_thread_count().
  int n_threads = 0;
  /// Called often, on the calling thread only, with the fraction done. Throw from it to stop.
  std::function<void(double)> poll;
  /// Names a node or column in error messages, from any thread. Without it they give indices.
  std::function<std::string(Index)> name;
};

/// A request that cannot fit in memory. The message gives the size needed.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The processors that this process may run on, or its CPU quota if that is less.
int usable_processors();

/// OMP_NUM_THREADS if it is set, else usable_processors().
int default_thread_count();

/// The instruction set that the library was compiled for: "baseline", "avx2" or "avx512".
const char* instruction_set();

}  // namespace varsort
