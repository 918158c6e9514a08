#pragma once

#include <memory>

#include "runtime/job.hpp"
#include "varsort/matrix.hpp"

namespace varsort::internal {

// Throws OutOfMemory unless that much is free. Sizes are doubles, so that they cannot wrap.
void require_memory(double bytes, const char* purpose);

// Unset memory on a cache-line boundary, to be released by FreeMemory.
void* allocate(double bytes, const char* purpose);

// Has each page of new memory mapped by one thread. Two that reach a huge page together both clear
// it.
void fault_in(void* memory, Index bytes, const Job& job);

template <class T>
using Buffer = std::unique_ptr<T, FreeMemory>;

template <class T>
Buffer<T> make_buffer(Index rows, Index cols, const char* purpose) {
  const double bytes = static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T);
  return Buffer<T>(static_cast<T*>(allocate(bytes, purpose)));
}

}  // namespace varsort::internal
