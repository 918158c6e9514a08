#include "runtime/memory.hpp"

#include <cstdlib>
#include <cstring>
#include <iomanip>

#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"
#include "runtime/system.hpp"
#include "varsort/context.hpp"

namespace varsort {
namespace internal {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
// Asking the system costs about as much as touching a megabyte, so small requests skip it.
constexpr double kAlwaysFits = 64e6;

// Eigen allocates its workspace anew for each product, and glibc would hand that back to the system
// each time, which can triple the cost. It stops doing so once it has freed a larger block.
bool keep_freed_blocks() {
  void* volatile block = std::malloc(2 * kHugePage);
  std::free(block);
  return true;
}

[[noreturn]] void refuse(double bytes, const char* purpose) {
  throw OutOfMemory(concatenate(std::fixed, std::setprecision(2), purpose, " needs ", bytes / 1e9,
                                " GB of memory, but only ", free_bytes() / 1e9, " GB is free"));
}

}  // namespace

void require_memory(double bytes, const char* purpose) {
  if (bytes > kAlwaysFits && bytes > free_bytes()) refuse(bytes, purpose);
}

void* allocate(double bytes, const char* purpose) {
  [[maybe_unused]] static const bool kKeepsFreedBlocks = keep_freed_blocks();
  require_memory(bytes, purpose);
  const auto size = static_cast<std::size_t>(bytes);
  // Aligning by hand lets malloc reuse the block for the next call, which memalign often cannot.
  const std::size_t alignment = size >= 2 * kHugePage ? kHugePage : kCacheLine;
  std::size_t space = size + alignment;
  char* block = static_cast<char*>(std::malloc(space + sizeof(void*)));
  if (block == nullptr) refuse(bytes, purpose);
  void* memory = block + sizeof(void*);
  std::align(alignment, size, memory, space);
  std::memcpy(static_cast<char*>(memory) - sizeof(void*), static_cast<void*>(&block),
              sizeof(void*));
  // Faulting in small pages costs more than most of our passes over the same memory.
  if (alignment == kHugePage) prefer_huge_pages(memory, size);
  return memory;
}

void fault_in(void* memory, Index bytes, const Job& job) {
  if (bytes < Index{2 * kHugePage}) return;
  parallel_ranges(job, bytes, kHugePage, 0.05 * product(bytes),
                  [&](Index begin, Index /*end*/) { static_cast<char*>(memory)[begin] = 0; });
}

void FreeMemory::operator()(void* memory) const noexcept {
  void* block = nullptr;
  std::memcpy(static_cast<void*>(&block), static_cast<char*>(memory) - sizeof(void*),
              sizeof(void*));
  std::free(block);
}

}  // namespace internal

Matrix::Matrix(Index rows, Index cols) : rows_(rows), cols_(cols) {
  internal::require_at_least("rows", rows, 0);
  internal::require_at_least("cols", cols, 0);
  values_ = internal::make_buffer<double>(rows, cols, "the matrix");
}

}  // namespace varsort
